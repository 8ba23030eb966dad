import { Brain, ChevronDown, ChevronRight, GitFork, Redo2, RotateCw, TriangleAlert, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../../kit/Button";
import { countOf } from "../../../kit/format";
import { Sentence } from "../../../kit/Sentence";
import { Spinner } from "../../../kit/states";
import { useNow } from "../../../kit/useNow";
import { clock } from "../../../kit/wording";
import { shortPath } from "../../../kit/worktrees";
import { useActions } from "../actions";
import {
  callsOf,
  type Fold,
  type Forked,
  type Retry,
  type Reviewed,
  type Round,
  type Warning,
} from "../transcript/transcript";
import { useHeld } from "../useHeld";
import styles from "./Lines.module.css";

const SAY_WAITING_AFTER_SECONDS = 4;
const EXPLAIN_WAITING_AFTER_SECONDS = 15;
const GLIMPSE_LENGTH = 240;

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
      {!props.open && props.thinking && (
        <div className={styles.glimpse} aria-hidden>
          <p>{text.slice(glimpseStart(text))}</p>
        </div>
      )}
    </>
  );
}

/** It moves in large steps, so that the lines in sight do not wrap anew with each word. */
function glimpseStart(text: string): number {
  return Math.max(0, Math.floor(text.length / (4 * GLIMPSE_LENGTH)) * 4 * GLIMPSE_LENGTH - GLIMPSE_LENGTH);
}

/** What the round waits for, when that is something else than the model's reply. */
function hindrance(round: Round): string | null {
  if (round.stopping) return "Stopping…";
  if (round.waitingFor) return round.waitingFor;
  return round.compacting ? "Summarising the conversation…" : null;
}

export function Waiting({ since, round }: { since: number; round: Round }): ReactNode {
  const seconds = Math.floor((useNow() - since) / 1000);
  const reason = hindrance(round);
  const noticeable = seconds >= SAY_WAITING_AFTER_SECONDS;
  // A round that waits for its subagents asks the model nothing.
  const delegated = callsOf(round).some(({ subagent }) => subagent && !subagent.end);
  const slow = noticeable && !reason && !round.scripted && !delegated;
  // Until then the line above counts down, or shows the reasoning as it comes.
  const thinking = Boolean(round.streaming?.reasoning.trim()) && !round.streaming?.text;
  if (!round.stopping && (seconds < 0 || (thinking && !noticeable))) return null;
  return (
    <div className={styles.line}>
      <Spinner />
      <p>
        <Sentence>{reason ?? (slow ? "Waiting for the model" : "Working…")}</Sentence>
        {(slow || (reason && noticeable)) && ` · ${clock(seconds)}`}
        {slow && seconds >= EXPLAIN_WAITING_AFTER_SECONDS && (
          <span className={styles.second}>A model on your own computer can take minutes.</span>
        )}
      </p>
    </div>
  );
}

export function RetryLine({ retry, pending }: { retry: Retry; pending: boolean }): ReactNode {
  const { stop } = useActions();
  return (
    <div className={styles.line}>
      <RotateCw size={14} aria-hidden />
      <p>
        {pending ? <Countdown retry={retry} /> : "Asked the model again"}
        <span className={styles.second}>{retry.reason}</span>
      </p>
      {pending && (
        <Button className={styles.button} aria-label="Cancel the retry" onClick={stop}>
          Cancel
        </Button>
      )}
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
        <p>
          <Sentence>{remark.message}</Sentence>
        </p>
      </div>
    );
  }
  const { action, paths } = remark;
  const Icon = action === "undo" ? Undo2 : Redo2;
  const files = paths.length === 1 ? shortPath(paths[0] ?? "") : countOf(paths.length, "file");
  return (
    <div className={styles.line}>
      <Icon size={14} aria-hidden />
      <p title={paths.slice(0, 20).join("\n")}>
        {action === "undo" ? "Undid" : "Redid"} changes{paths.length > 0 && ` to ${files}`}
      </p>
    </div>
  );
}

export function ForkedLine({ forked }: { forked: Forked }): ReactNode {
  const { openSession } = useActions();
  return (
    <div className={styles.divider}>
      <button type="button" title="Open that session" onClick={() => openSession(forked.from)}>
        <GitFork size={14} aria-hidden />
        <span>Forked from “{forked.title}”</span>
      </button>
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
