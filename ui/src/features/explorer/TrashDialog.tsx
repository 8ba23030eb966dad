import type { ReactNode } from "react";
import { call } from "../../api";
import { Button } from "../../kit/Button";
import { useBuffers } from "../../kit/buffers";
import { Dialog } from "../../kit/Dialog";
import { baseName, countOf } from "../../kit/format";
import { isWithin } from "../../kit/notices";
import { useAttempt } from "../../kit/useAttempt";

interface TrashDialogProps {
  workspace: string;
  paths: string[];
  onTrashed(): void;
  onCancel(): void;
}

export function TrashDialog({ workspace, paths, onTrashed, onCancel }: TrashDialogProps): ReactNode {
  const { busy, failure, run, cancel } = useAttempt(onTrashed);
  const { byPath } = useBuffers();
  const unsaved = [...byPath.values()].some(({ path, dirty }) => dirty && paths.some((one) => isWithin(path, one)));
  const [only] = paths.length === 1 ? paths : [];
  const trash = (): void => run((ticket) => call("files.trash", { workspace, paths, ticket }));

  function close(): void {
    cancel();
    onCancel();
  }

  return (
    <Dialog
      open
      onClose={close}
      title={`Move ${only ? baseName(only) : countOf(paths.length, "item")} to the trash?`}
      description={`You can restore ${only ? "it" : "them"} from the system's trash.${unsaved ? " Unsaved text stays in its tab." : ""}`}
      footer={
        <>
          <Button variant="ghost" onClick={close}>
            Cancel
          </Button>
          <Button variant="primary" aria-disabled={busy} onClick={trash} data-autofocus>
            {busy ? "Moving…" : "Move to Trash"}
          </Button>
        </>
      }
    >
      {failure}
    </Dialog>
  );
}
