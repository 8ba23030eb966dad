import { Check } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { LineCounts } from "../../../kit/LineCounts";
import { Spinner } from "../../../kit/states";
import { useActions } from "../actions";
import type { Call } from "../transcript/transcript";
import { useNow } from "../useNow";
import { clock, duration } from "../wording";
import { Approval } from "./Approval";
import { CallBody } from "./CallBody";
import styles from "./CallView.module.css";
import { describeCall, hasFailed, hasRun } from "./describe";

/** Other calls than commands show their time only when it was noticeable. */
const NOTICEABLE_MS = 1000;

export interface CallViewProps {
  entry: Call;
  toggled: boolean | undefined;
  onToggle(key: string, open: boolean): void;
  selected: boolean;
}

export function CallView({ entry, toggled, onToggle, selected }: CallViewProps): ReactNode {
  const { workspace, openFile } = useActions();
  const description = useMemo(() => describeCall(entry, workspace), [entry, workspace]);
  const { icon: Icon, verb, subject, place, file } = description;
  const open = toggled ?? (hasFailed(entry) || entry.liveOutput !== "");
  const label = `${verb} ${subject}`.trim();

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div role="group" aria-label={label}>
      <div className={styles.line}>
        <button
          type="button"
          className={styles.toggle}
          aria-label={label}
          aria-expanded={open}
          onClick={() => onToggle(entry.key, !open)}
        >
          <Icon size={14} aria-hidden />
          {verb}
        </button>
        {file ? (
          <button
            type="button"
            className={styles.path}
            aria-label={`Open ${file.path}`}
            title={`Open ${file.path}`}
            onClick={() => openFile(file.path, file.line)}
          >
            <bdi>{subject}</bdi>
          </button>
        ) : (
          <code className={styles.subject}>{subject.slice(0, 300)}</code>
        )}
        {place && <span className={styles.place}>in {place}</span>}
        <span className={styles.outcome}>
          <Outcome entry={entry} />
        </span>
      </div>
      {entry.note && <p className={styles.note}>You said: {entry.note}</p>}
      {open && <CallBody entry={entry} description={description} asked={toggled === true} selected={selected} />}
      {entry.approval && <Approval call={entry.call.id} request={entry.approval} />}
    </div>
  );
}

function Outcome({ entry }: { entry: Call }): ReactNode {
  const { end, phase, startedAt } = entry;
  if (entry.approval) return <span className={styles.asking}>needs approval</span>;
  if (phase === "dropped") return startedAt === null ? "not run" : "interrupted";
  if (!end) return startedAt === null ? "queued" : <Running since={startedAt} />;
  if (end.outcome === "denied") return "denied";

  const { edit, exit_code: exitCode, summary } = end.detail;
  const isCommand = entry.call.name === "run_shell";
  const ran = hasRun(entry);
  // A call that a crash cut short is closed later, with no time.
  const timed = isCommand && ran && end.duration_ms > 0;
  const time = (timed || end.duration_ms >= NOTICEABLE_MS) && <span>{duration(end.duration_ms)}</span>;

  let result: ReactNode = <Check className={styles.succeeded} size={14} role="img" aria-label="Succeeded" />;
  if (end.outcome === "interrupted") result = <span>{startedAt === null ? "not run" : "interrupted"}</span>;
  else if (hasFailed(entry))
    result = <span className={styles.failed}>{exitCode ? `exit ${exitCode}` : summary || "failed"}</span>;
  else if (edit) result = <LineCounts added={edit.added} removed={edit.removed} />;
  else if (summary && !isCommand) result = <span>{summary}</span>;
  return (
    <>
      {result}
      {time}
    </>
  );
}

function Running({ since }: { since: number }): ReactNode {
  const seconds = Math.floor((useNow() - since) / 1000);
  return (
    <>
      <Spinner size={12} label="Running" />
      {seconds > 0 && <span>{clock(seconds)}</span>}
    </>
  );
}
