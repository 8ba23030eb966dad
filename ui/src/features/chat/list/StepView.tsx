import type { CSSProperties, ReactNode } from "react";
import type { ChatSpot } from "../../../kit/lineage";
import { CallView } from "../calls/CallView";
import type { Block } from "../markdown/blocks";
import { Markdown } from "../markdown/Markdown";
import { useHeld } from "../useHeld";
import { CompactionLine } from "./CompactionLine";
import { Reasoning, Remark, RetryLine, Waiting } from "./Lines";
import styles from "./RowView.module.css";
import { estimateHeight, type Row, type Toggles } from "./rows";

const STEP_KINDS = ["reasoning", "block", "call", "retry", "remark", "compaction", "waiting"] as const;

/** A row of the agent's own work, which a subagent has too. */
export type Step = Extract<Row, { kind: (typeof STEP_KINDS)[number] }>;

export function isStep(row: Row): row is Step {
  return STEP_KINDS.some((kind) => kind === row.kind);
}

export interface RowState {
  toggles: Toggles;
  onToggle(key: string, open: boolean): void;
  /** The selection reaches into it. */
  selected: boolean;
  /** The call that a line of code led to, if it is one of this row's subagent. */
  sought?: ChatSpot;
}

export function StepView(props: { row: Step; nested?: boolean } & RowState): ReactNode {
  const { row, nested = false, selected } = props;
  const toggled = props.toggles.get(row.key);
  const toggle = (open: boolean): void => props.onToggle(row.key, open);
  const disclosure = { open: toggled ?? false, onToggle: () => toggle(!toggled) };
  switch (row.kind) {
    case "reasoning":
      return <Reasoning text={row.text} thinking={row.thinking} selected={selected} {...disclosure} />;
    case "block":
      return <ReplyBlock block={row.block} estimate={estimateHeight(row)} selected={selected} />;
    case "call":
      return <CallView entry={row.call} toggled={toggled} onToggle={toggle} selected={selected} nested={nested} />;
    case "retry":
      return <RetryLine retry={row.retry} pending={row.pending} />;
    case "remark":
      return <Remark remark={row.remark} />;
    case "compaction":
      return <CompactionLine compaction={row.compaction} {...disclosure} />;
    case "waiting":
      return <Waiting since={row.since} round={row.round} />;
  }
}

function ReplyBlock({ block, estimate, selected }: { block: Block; estimate: number; selected: boolean }): ReactNode {
  const shown = useHeld(block, selected);
  return (
    <div className={styles.reply} style={{ "--estimate": `${estimate}px` } as CSSProperties}>
      <Markdown {...shown} />
    </div>
  );
}
