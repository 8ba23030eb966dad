import { Brain, ChevronDown, ChevronRight, Redo2, RotateCw, TriangleAlert, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { countOf } from "../../../kit/format";
import { Spinner } from "../../../kit/states";
import { useNow } from "../../../kit/useNow";
import type { Fold, Retry, Reviewed, Warning } from "../transcript/transcript";
import { useHeld } from "../useHeld";
import { clock } from "../wording";
import styles from "./Lines.module.css";

const SAY_WAITING_AFTER_SECONDS = 4;
const EXPLAIN_WAITING_AFTER_SECONDS = 15;

export interface Disclosure {
  open: boolean;
  onToggle(): void;
}

export function Reasoning(props: { text: string; thinking: boolean; selected: boolean } & Disclosure): ReactNode {
  const text = useHeld(props.text, props.selected);
  const Chevron = props.open ? ChevronDown : ChevronRight;
  return (
    <>
      <button type="button" className={styles.line} aria-expanded={props.open} onClick={props.onToggle}>
        <Brain size={14} aria-hidden />
        {props.thinking ? "Thinking…" : "Reasoning"}
        <Chevron size={14} className={styles.chevron} aria-hidden />
      </button>
      {props.open && <p className={styles.reasoning}>{text.trim()}</p>}
    </>
  );
}

export function Waiting(props: { since: number; stopping: boolean; scripted: boolean }): ReactNode {
  const seconds = Math.floor((useNow() - props.since) / 1000);
  const slow = !props.stopping && !props.scripted && seconds >= SAY_WAITING_AFTER_SECONDS;
  return (
    <div className={styles.line}>
      <Spinner />
      <p>
        {props.stopping ? "Stopping…" : slow ? `Waiting for the model · ${clock(seconds)}` : "Working…"}
        {slow && seconds >= EXPLAIN_WAITING_AFTER_SECONDS && (
          <span className={styles.second}>A model on your own computer can take minutes.</span>
        )}
      </p>
    </div>
  );
}

export function RetryLine({ retry, pending }: { retry: Retry; pending: boolean }): ReactNode {
  return (
    <div className={styles.line}>
      <RotateCw size={14} aria-hidden />
      <p>
        {pending ? <Countdown retry={retry} /> : "Asked the model again"}
        <span className={styles.second}>{retry.reason}</span>
      </p>
    </div>
  );
}

function Countdown({ retry }: { retry: Retry }): ReactNode {
  const seconds = Math.ceil((retry.resumesAt - useNow()) / 1000);
  return `Asking the model again${seconds > 0 ? ` in ${clock(seconds)}` : ""} · retry ${retry.attempt}`;
}

export function Remark({ remark }: { remark: Warning | Reviewed }): ReactNode {
  if (remark.kind === "warning") {
    return (
      <div className={styles.line}>
        <TriangleAlert size={14} className={styles.warning} role="img" aria-label="Warning" />
        <p>{remark.message}</p>
      </div>
    );
  }
  const { action, paths } = remark;
  const Icon = action === "undo" ? Undo2 : Redo2;
  const files = paths.length === 1 ? paths[0] : countOf(paths.length, "file");
  return (
    <div className={styles.line}>
      <Icon size={14} aria-hidden />
      <p title={paths.slice(0, 20).join("\n")}>
        {action === "undo" ? "Undid" : "Redid"} changes{paths.length > 0 && ` to ${files}`}
      </p>
    </div>
  );
}

export function FoldLine({ fold, open, onToggle }: { fold: Fold } & Disclosure): ReactNode {
  const numbers = fold.sections.flatMap((section) => (section.kind === "round" ? [section.number] : []));
  const rounds = numbers.length === 1 ? `Round ${numbers[0]}` : `Rounds ${numbers[0]}–${numbers.at(-1)}`;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <div className={styles.fold}>
      <button type="button" className={styles.line} aria-expanded={open} onClick={onToggle}>
        <Chevron size={14} aria-hidden />
        {rounds} set aside by Restore
        {fold.filesKept.length > 0 && ` · ${countOf(fold.filesKept.length, "file")} left changed`}
      </button>
    </div>
  );
}
