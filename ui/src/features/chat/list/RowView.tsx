import type { CSSProperties, ReactNode } from "react";
import { onDemand } from "../../../kit/onDemand";
import { useActions } from "../actions";
import { CallView } from "../calls/CallView";
import type { Block } from "../markdown/blocks";
import { TypedView } from "../typed/TypedView";
import { useHeld } from "../useHeld";
import { FoldLine, Reasoning, Remark, RetryLine, Waiting } from "./Lines";
import { PlanOffer, Prompt, RoundEnding, RoundRule } from "./RoundParts";
import styles from "./RowView.module.css";
import { estimateHeight, type Row } from "./rows";

const Markdown = onDemand<Block>(async () => (await import("../markdown/Markdown")).Markdown, null);

export interface RowViewProps {
  row: Row;
  /** Undefined until the user has opened or closed it. */
  toggled: boolean | undefined;
  onToggle(key: string, open: boolean): void;
  /** The selection reaches into it. */
  selected: boolean;
}

export function RowView({ row, toggled, onToggle, selected }: RowViewProps): ReactNode {
  const disclosure = { open: toggled ?? false, onToggle: () => onToggle(row.key, !toggled) };
  switch (row.kind) {
    case "rule":
      return <RoundRule round={row.round} named={row.named} restorable={!row.abandoned} />;
    case "prompt":
      return <Prompt text={row.text} {...disclosure} />;
    case "reasoning":
      return <Reasoning text={row.text} thinking={row.thinking} selected={selected} {...disclosure} />;
    case "block":
      return <ReplyBlock block={row.block} estimate={estimateHeight(row)} selected={selected} />;
    case "call":
      return <CallView entry={row.call} toggled={toggled} onToggle={onToggle} selected={selected} />;
    case "retry":
      return <RetryLine retry={row.retry} pending={row.pending} />;
    case "remark":
      return <Remark remark={row.remark} />;
    case "waiting":
      return <Waiting since={row.since} stopping={row.stopping} scripted={row.scripted} />;
    case "end":
      return <RoundEnding round={row.round} latest={row.latest} />;
    case "typed":
      return <TypedView typed={row.typed} toggled={toggled} onToggle={onToggle} selected={selected} />;
    case "plan":
      return <PlanOffer />;
    case "card":
      return <Card round={row.round} />;
    case "fold":
      return <FoldLine fold={row.fold} {...disclosure} />;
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

function Card({ round }: { round: number }): ReactNode {
  return <div className={styles.card}>{useActions().renderCard(round)}</div>;
}
