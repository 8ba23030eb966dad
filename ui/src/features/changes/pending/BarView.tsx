import type { EditorView } from "@codemirror/view";
import { ArrowRight, Check, ChevronDown, ChevronUp, GitCompareArrows, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../../../kit/Button";
import { countOf } from "../../../kit/format";
import { LineCounts } from "../../../kit/LineCounts";
import { Tooltip } from "../../../kit/Tooltip";
import { useHost } from "../host";
import { keepFocus } from "../view/Block";
import { decide, goToHunk } from "./actions";
import { goToFile } from "./files";
import styles from "./Pending.module.css";
import type { Pending } from "./pending";

interface Props {
  view: EditorView;
  path: string;
  /** Null once the file is reviewed. */
  source: Pending | null;
  /** Of the hunk that the cursor is in, or -1. */
  index: number;
  onDismiss(): void;
}

function summaryOf({ file, hunks, trouble }: Pending, index: number): string {
  if (trouble) return `The hunks cannot be shown. ${trouble}`;
  if (file.status === "added") return "New file";
  if (file.status === "renamed") return `Renamed from ${file.from}`;
  if (hunks.length === 0) return "No changed lines to show";
  return index < 0 ? countOf(hunks.length, "hunk") : `Hunk ${index + 1} of ${hunks.length}`;
}

export function BarView({ view, path, source, index, onDismiss }: Props): ReactNode {
  const others = useHost(({ host }) => host?.pendingFiles.filter((file) => file.path !== path).length ?? 0);
  const summary = source ? summaryOf(source, index) : "This file is reviewed";
  return (
    <div
      className={styles.bar}
      role="toolbar"
      aria-label="Pending changes in this file"
      onMouseDown={keepFocus}
      data-below-toasts
    >
      <span className={styles.summary} title={summary}>
        {summary}
      </span>
      {source && (
        <span className={styles.wide}>
          <LineCounts added={source.file.added} removed={source.file.removed} />
        </span>
      )}
      {source && source.hunks.length > 0 && source.file.status !== "added" && (
        <span className={styles.middling}>
          <IconButton
            icon={ChevronUp}
            label="Previous hunk"
            keysOf="hunks.previousHunk"
            onClick={() => goToHunk(view, -1)}
          />
          <IconButton icon={ChevronDown} label="Next hunk" keysOf="hunks.nextHunk" onClick={() => goToHunk(view, 1)} />
        </span>
      )}
      <span className={styles.gap} />
      {source && (
        <span className={styles.wide}>
          <IconButton
            icon={GitCompareArrows}
            size={14}
            label="Open in the review"
            onClick={() => useHost.getState().host?.onOpenReview(source.scope, path)}
          />
        </span>
      )}
      {others > 0 && (
        <Tooltip label={`${countOf(others, "more file")} to review`} keysOf="hunks.nextFile" side="top">
          <Button variant="ghost" icon={ArrowRight} aria-label="Next file" onClick={() => goToFile(path, 1)}>
            <span className={source ? styles.wide : undefined}>Next file</span>
          </Button>
        </Tooltip>
      )}
      {source ? (
        <>
          <Tooltip label="Undo all that is pending in this file" keysOf="hunks.undoFile" side="top">
            <Button icon={Undo2} onClick={() => decide(view, "undo")}>
              Undo file
            </Button>
          </Tooltip>
          <Tooltip label="Keep all that is pending in this file" keysOf="hunks.keepFile" side="top">
            <Button variant="primary" icon={Check} onClick={() => decide(view, "keep")}>
              Keep file
            </Button>
          </Tooltip>
        </>
      ) : (
        <IconButton icon={X} size={14} label="Close the bar" onClick={onDismiss} />
      )}
    </div>
  );
}
