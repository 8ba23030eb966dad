import { Files, Info } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../../../api";
import { Banner } from "../../../kit/Banner";
import { countOf } from "../../../kit/format";
import { EmptyState, ErrorState, Loading } from "../../../kit/states";
import { useLatest } from "../useLatest";
import { type Browsing, FileBrowser } from "./FileBrowser";

/** Every file that the session had changed by a step, whole and as it was then. */
export function FilesAtStep(props: Browsing): ReactNode {
  const { session, step } = props;
  const { value, error, current, reload } = useLatest(step.id, step.outcome, async () => ({
    step,
    ...(await call("trajectory.files", { session, step: step.id })),
  }));
  if (error?.code === "not_found") {
    return (
      <EmptyState icon={Files} title="These versions are no longer kept">
        The Undo history has been pruned. Change still has the patch of each edit.
      </EmptyState>
    );
  }
  if (!value) return error && current ? <ErrorState error={error} onRetry={reload} /> : <Loading />;
  const pruned = value.pruned_rounds.length;
  return (
    <>
      {pruned > 0 && (
        <Banner
          icon={Info}
          tone="note"
          title={`The versions of ${countOf(pruned, "round")} are no longer kept.`}
          detail="Change still has the patch of each edit."
        />
      )}
      {value.files.length > 0 ? (
        <FileBrowser {...props} step={value.step} files={value.files} more={value.more_files} whole />
      ) : (
        pruned === 0 && (
          <EmptyState icon={Files} title="Every file is as the session found it">
            Go to a step after a change.
          </EmptyState>
        )
      )}
    </>
  );
}
