import { Check, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Hunk } from "../../../api";
import { Button } from "../../../kit/Button";
import { Tooltip } from "../../../kit/Tooltip";
import { keepFocus } from "../view/Block";
import block from "../view/Block.module.css";
import { RemovedLines } from "../view/RemovedLines";
import type { Verdict } from "./actions";
import styles from "./Pending.module.css";
import type { Pending } from "./pending";

interface Props {
  source: Pending;
  hunk: Hunk;
  title: string;
  edited: boolean;
  onDecide(verdict: Verdict): void;
}

export function HunkView({ source, hunk, title, edited, onDecide }: Props): ReactNode {
  const { id, old_start: from, old_count: count } = hunk;
  // The next hunk may move under the pointer between the two clicks of a double click.
  const onClick = (verdict: Verdict) => (event: { detail: number }) => event.detail < 2 && onDecide(verdict);
  return (
    <fieldset className={styles.hunk} aria-label={title}>
      {id !== null && (
        <div className={block.row} role="toolbar" aria-label="Hunk" onMouseDown={keepFocus}>
          <span className={block.label}>
            {title}
            {edited && " · edited since"}
          </span>
          <Tooltip label="Undo this hunk" keysOf="hunks.undo" side="top">
            <Button icon={Undo2} aria-label="Undo hunk" onClick={onClick("undo")}>
              Undo
            </Button>
          </Tooltip>
          <Tooltip label="Keep this hunk" keysOf="hunks.keep" side="top">
            <Button icon={Check} aria-label="Keep hunk" onClick={onClick("keep")}>
              Keep
            </Button>
          </Tooltip>
        </div>
      )}
      <RemovedLines key={from} old={source.old} from={from} to={from + count} marks={source.marks.old} />
    </fieldset>
  );
}
