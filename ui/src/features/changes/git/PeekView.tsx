import { ChevronDown, ChevronUp, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../../../kit/Button";
import type { Span } from "../lines/diffLines";
import { keepFocus } from "../view/Block";
import block from "../view/Block.module.css";
import { type OldText, RemovedLines, type Words } from "../view/RemovedLines";
import { kindOf } from "./base";
import styles from "./Git.module.css";

interface Props {
  old: OldText;
  span: Span;
  marks: ReadonlyMap<number, Words[]>;
  number: number;
  count: number;
  onRevert: (() => void) | null;
  onMove(direction: 1 | -1): void;
  onClose(): void;
}

export function PeekView({ old, span, marks, number, count, onRevert, onMove, onClose }: Props): ReactNode {
  const title = `Change ${number} of ${count}`;
  return (
    <fieldset className={styles.peek} aria-label={title} data-change={kindOf(span)}>
      <div className={styles.heading}>
        <div className={block.row} role="toolbar" aria-label="Change" onMouseDown={keepFocus}>
          <span className={block.label}>
            <strong>{title}</strong> · not staged
          </span>
          {onRevert && (
            <Button variant="ghost" icon={Undo2} onClick={onRevert}>
              Revert
            </Button>
          )}
          {count > 1 && (
            <>
              <IconButton
                icon={ChevronUp}
                label="Previous change"
                keysOf="git.peekPrevious"
                onClick={() => onMove(-1)}
              />
              <IconButton icon={ChevronDown} label="Next change" keysOf="git.peekNext" onClick={() => onMove(1)} />
            </>
          )}
          <IconButton icon={X} size={14} label="Close the change" keys="Escape" onClick={onClose} />
        </div>
      </div>
      <RemovedLines key={span.oldFrom} old={old} from={span.oldFrom} to={span.oldTo} marks={marks} />
    </fieldset>
  );
}
