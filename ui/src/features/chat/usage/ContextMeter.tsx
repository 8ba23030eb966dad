import { FoldVertical } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { ContextUse, Usage } from "../../../api";
import { Button } from "../../../kit/Button";
import { useCommands } from "../../../kit/commands";
import { grouped, shortCount } from "../../../kit/format";
import { Popover } from "../../../kit/Popover";
import { percent } from "../../../kit/usage";
import type { Round } from "../transcript/transcript";
import { isSpent } from "../transcript/usage";
import styles from "./Usage.module.css";
import { UsageTable } from "./UsageTable";
import { WindowForm } from "./WindowForm";

const NEARLY_FULL = 0.7;

const PARTS = [
  ["instructions", "Instructions"],
  ["tools", "Tool descriptions"],
  ["prompts", "Prompts and summary"],
  ["replies", "Replies"],
  ["results", "Tool results"],
] as const;

export interface ContextMeterProps {
  context: ContextUse;
  /** The round that measured it. */
  round: Round;
  total: Usage | null;
  /** Null while a round runs. */
  onCompact: (() => void) | null;
  onReveal(): void;
}

export function ContextMeter({ context: measured, round, total, onCompact, onReveal }: ContextMeterProps): ReactNode {
  const [open, setOpen] = useState(false);
  const panel = useRef<HTMLDivElement>(null);
  // The record has the new window only with the next reply.
  const [corrected, setCorrected] = useState<{ measured: ContextUse; window: number } | null>(null);
  const context =
    corrected?.measured === measured ? { ...measured, window: corrected.window, window_assumed: false } : measured;
  const share = Math.min(1, context.used / Math.max(1, context.window));
  const full = percent(context.used, context.window);

  function show(): void {
    onReveal();
    // Spotlight gives the focus back as it closes, which would close this too.
    requestAnimationFrame(() => setOpen(true));
  }
  useCommands([{ id: "chat.usage", title: "Chat: Show Context and Usage", run: show }]);

  function correct(window: number): void {
    panel.current?.parentElement?.focus();
    setCorrected({ measured, window });
  }

  function compact(): void {
    setOpen(false);
    onCompact?.();
  }

  const trigger = (
    <Button
      variant="ghost"
      className={styles.meter}
      aria-label={`${full} of the context window`}
      title="Context and usage"
    >
      <svg viewBox="0 0 14 14" className={styles.ring} data-full={share >= NEARLY_FULL} aria-hidden>
        <circle cx="7" cy="7" r="5.5" />
        <circle cx="7" cy="7" r="5.5" pathLength={1} strokeDasharray={`${share} 1`} />
      </svg>
      {full}
    </Button>
  );
  return (
    <Popover trigger={trigger} label="Context and usage" side="top" align="end" open={open} onOpenChange={setOpen}>
      <div ref={panel} className={styles.panel}>
        <div className={styles.section}>
          <p className={styles.total}>
            <span className={styles.heading}>Context</span> {shortCount(context.used)} of {shortCount(context.window)}{" "}
            tokens
          </p>
          <Filling context={context} />
          {context.window_assumed && round.provider !== null && !round.scripted && (
            <WindowForm provider={round.provider} model={round.model} onSaved={correct} />
          )}
        </div>
        {isSpent(total) && (
          <div className={styles.section}>
            <UsageTable round={round.inherited ? null : round.usage} session={total} />
            {total.cost === null && <p className={styles.remark}>Set the model's price in Settings to see the cost.</p>}
          </div>
        )}
        <div className={styles.footer}>
          <p className={styles.remark}>Older turns are summarised at 80%.</p>
          <Button icon={FoldVertical} disabled={!onCompact} onClick={compact}>
            Compact now
          </Button>
        </div>
      </div>
    </Popover>
  );
}

function Filling({ context }: { context: ContextUse }): ReactNode {
  const whole = Math.max(1, context.window, context.used);
  return (
    <>
      <div className={styles.bar} aria-hidden>
        {PARTS.map(([part]) => (
          <span key={part} data-part={part} style={{ width: `${(100 * context[part]) / whole}%` }} />
        ))}
      </div>
      <dl className={styles.parts}>
        {PARTS.map(([part, label]) => (
          <div key={part} data-part={part}>
            <dt>{label}</dt>
            <dd>{grouped(context[part])}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
