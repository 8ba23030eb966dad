import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { RoundSummary, Step } from "../../../api";
import { countOf } from "../../../kit/format";
import { LineCounts } from "../../../kit/LineCounts";
import { Spinner } from "../../../kit/states";
import { duration, revealHidden } from "../../../kit/wording";
import { dateOf, figuresOf } from "../rounds";
import { hasChanges, iconOf, isError, nameOf, offset, statusOf, toneOf } from "../steps";
import type { StepRow } from "./rows";
import styles from "./StepList.module.css";

export const RoundLine = memo(function RoundLine({ round }: { round: RoundSummary }): ReactNode {
  return (
    <>
      <b>Round {round.round}</b>
      <span className={styles.date}>{round.abandoned ? "rewound" : dateOf(round.began)}</span>
      <i />
      <span className={styles.figures}>{figuresOf(round)}</span>
    </>
  );
});

export const StepLine = memo(function StepLine({ row }: { row: StepRow }): ReactNode {
  const { step, round, children, folded } = row;
  const Icon = iconOf(step);
  const Fold = folded ? ChevronRight : ChevronDown;
  const prose = (step.kind !== "call" && step.kind !== "typed") || children > 0;
  return (
    <>
      <span className={styles.time}>{offset(step.time - (round?.began ?? step.time))}</span>
      <Icon className={styles.icon} data-tone={toneOf(step)} size={14} aria-hidden />
      <span className={styles.name} title={step.tool}>
        {nameOf(step)}
      </span>
      <span className={styles.subject} data-prose={prose}>
        {revealHidden(step.subject)}
      </span>
      {children > 0 && (
        <span className={styles.fold} data-fold title={folded ? "Show its steps" : "Hide its steps"}>
          <Fold size={13} role="img" aria-label={folded ? "folded" : "unfolded"} />
          {countOf(children, "step")}
        </span>
      )}
      <span className={styles.outcome}>
        <Outcome step={step} />
      </span>
    </>
  );
});

function Outcome({ step }: { step: Step }): ReactNode {
  const status = statusOf(step);
  // Its subject says how the round ended.
  if (step.kind === "halt") return null;
  if (status === "waiting") return <span className={styles.waiting}>needs you</span>;
  if (status === "running") return <Spinner size={12} label="Running" />;
  const sum = (part: "added" | "removed"): number => (step.files ?? []).reduce((total, file) => total + file[part], 0);
  const [added, removed] = [sum("added"), sum("removed")];
  const files = (step.files?.length ?? 0) + (step.more_files ?? 0);
  return (
    <>
      {isError(step) && <span className={styles.failed}>{step.exit_code ? `exit ${step.exit_code}` : status}</span>}
      {(files > 1 || (files === 1 && added + removed === 0)) && <span>{countOf(files, "file")}</span>}
      {added + removed > 0 && <LineCounts added={added} removed={removed} />}
      {!isError(step) && !hasChanges(step) && step.duration_ms !== undefined && duration(step.duration_ms)}
    </>
  );
}
