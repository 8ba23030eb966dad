import { CircleAlert, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Banner } from "../../../../kit/Banner";
import { Button, IconButton } from "../../../../kit/Button";
import { useCommands } from "../../../../kit/commands";
import { countOf } from "../../../../kit/format";
import { Tooltip } from "../../../../kit/Tooltip";
import styles from "../Table.module.css";
import { cancel } from "../tickets";
import { Working } from "../Working";
import { apply, discard } from "./apply";
import { failureInWords } from "./failure";
import { PreviewDialog } from "./PreviewDialog";
import { editsIn } from "./staged";
import { changeProgress, type Slot, useProgress, useStaged, useStagedTable, writeStaged } from "./store";

interface Props {
  workspace: string;
  /** Null for rows that are of no one table. */
  slot: Slot | null;
  /** Its commands are offered. */
  active: boolean;
  /** The table is not in sight, so it is named. */
  elsewhere?: boolean;
  /** Goes to a row, and says whether it is there. */
  showRow?(id: string): boolean;
  /** A button that had the focus is about to go. */
  onLeave?(): void;
  /** The start of the bar. */
  children?: ReactNode;
}

/** The foot of a grid: what is staged, what to do with it, and why it was refused. */
export function StagedBar(props: Props): ReactNode {
  const { workspace, slot, active, elsewhere, showRow, onLeave, children } = props;
  const staged = useStaged(slot);
  const sent = useStagedTable(slot)?.sent;
  const { ticket, failure } = useProgress(slot);
  const [previewing, setPreviewing] = useState(false);
  const pending = slot !== null && staged.length > 0;
  if (previewing && !pending) setPreviewing(false);

  async function applyAll(): Promise<void> {
    if (!slot) return;
    setPreviewing(false);
    await apply(workspace, slot);
  }

  const leaving = (action: () => unknown) => (): void => {
    onLeave?.();
    action();
  };

  useCommands([
    // An open cell editor stages its value on this very key, so the command is there before anything is pending.
    ...(active && slot ? [{ id: "grid.apply", title: "Apply Pending Edits", run: applyAll }] : []),
    ...(active && pending
      ? [
          { id: "grid.preview", title: "Show the SQL of Pending Edits", run: () => setPreviewing(true) },
          { id: "grid.discard", title: "Discard Pending Edits", run: () => discard(slot) },
        ]
      : []),
  ]);

  const failedRow = failure?.row ?? null;
  return (
    <>
      {slot && sent && ticket === null && (
        <div className={styles.above}>
          <Banner
            icon={TriangleAlert}
            tone="warning"
            title="These edits may be in the database already."
            detail="The window closed during Apply, so check before you apply them again."
          >
            <IconButton icon={X} label="Dismiss" onClick={leaving(() => writeStaged(slot, staged))} />
          </Banner>
        </div>
      )}
      {slot && failure && (
        <div className={styles.above} title={failure.error.message}>
          <Banner icon={CircleAlert} tone="error" {...failureInWords(failure)}>
            {failedRow !== null && (
              <Button onClick={() => showRow?.(failedRow) || setPreviewing(true)}>Show the Edit</Button>
            )}
            <IconButton icon={X} label="Dismiss" onClick={leaving(() => changeProgress(slot, { failure: null }))} />
          </Banner>
        </div>
      )}
      <div className={styles.footer} data-below-toasts={active || undefined}>
        {children}
        {pending && (
          <div className={styles.staged}>
            <span className={styles.pending}>
              {countOf(editsIn(staged), "pending edit")}
              {elsewhere && ` in ${slot.table.name}`}
            </span>
            {ticket === null ? (
              <>
                <Button onClick={() => setPreviewing(true)}>Show SQL</Button>
                <Button onClick={leaving(() => discard(slot))}>Discard</Button>
                <Tooltip label="Apply in one transaction" keysOf={active ? "grid.apply" : undefined} side="top">
                  <Button variant="primary" onClick={leaving(applyAll)}>
                    Apply
                  </Button>
                </Tooltip>
              </>
            ) : (
              <Working label="Applying…" onCancel={() => cancel(ticket)} />
            )}
          </div>
        )}
      </div>
      {pending && previewing && (
        <PreviewDialog
          workspace={workspace}
          slot={slot}
          onApply={() => applyAll().then(onLeave)}
          onClose={() => setPreviewing(false)}
        />
      )}
    </>
  );
}
