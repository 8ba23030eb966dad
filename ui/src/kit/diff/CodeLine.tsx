import { type CSSProperties, type ReactNode, useMemo, useState } from "react";
import { countOf } from "../format";
import styles from "./CodeLine.module.css";
import type { DiffDocument } from "./document";
import { type Line, type SideName, sideOf, textOf, withoutEnding } from "./layout";
import { cutIntoPieces, visiblePart } from "./pieces";

interface Props {
  document: DiffDocument;
  /** Null for the blank that faces a line in the split view. */
  line: Line | null;
  /** The column of the split view. Null in the unified view. */
  column: SideName | null;
  selected: boolean;
  onSelect?: (line: Line, column: SideName | null, extend: boolean) => void;
}

const signs = { unchanged: "", added: "+", removed: "-" } as const;

export function CodeLine({ document, line, column, selected, onSelect }: Props): ReactNode {
  if (!line) return <div className={styles.blank} />;
  const side = column ?? sideOf(line);
  const numbers = (column ? [column] : (["old", "new"] as const)).map((name) => (
    <span key={name} className={styles.number}>
      {line[name] === null ? "" : line[name] + 1}
    </span>
  ));
  return (
    <div className={styles.line} data-kind={line.kind} data-column={column} data-selected={selected || undefined}>
      {onSelect ? (
        <button
          type="button"
          tabIndex={-1}
          className={styles.gutter}
          aria-label={`Select ${side} line ${(line[side] ?? 0) + 1}`}
          // Otherwise a shift-click selects text, and the annotation loses the focus.
          onMouseDown={(event) => event.preventDefault()}
          onClick={(event) => onSelect(line, column, event.shiftKey)}
        >
          {numbers}
        </button>
      ) : (
        <span className={styles.gutter}>{numbers}</span>
      )}
      <span className={styles.sign}>{signs[line.kind]}</span>
      <Code document={document} line={line} side={side} />
    </div>
  );
}

function Code({ document, line, side }: { document: DiffDocument; line: Line; side: SideName }): ReactNode {
  const [whole, setWhole] = useState(false);
  const index = line[side] ?? 0;
  const raw = textOf(document.layout, line, side);
  const text = withoutEnding(raw);
  const { part, pieces } = useMemo(() => {
    const marks = document.layout.marks[side].get(index) ?? [];
    const part = whole ? { start: 0, end: text.length } : visiblePart(text.length, marks);
    return { part, pieces: cutIntoPieces(text, part, document.colours[side].ofLine(index), marks) };
  }, [document, side, index, text, whole]);
  const ending = line.kind === "unchanged" ? null : nameEnding(raw, document.namesEndings);

  const more = (count: number): ReactNode =>
    count > 0 && (
      <button type="button" className={styles.tag} onClick={() => setWhole(true)}>
        {countOf(count, "more character")}
      </button>
    );
  return (
    <code className={styles.code} style={hangingIndent(text)}>
      {more(part.start)}
      {pieces.map(({ start, text, className, marked }) => {
        const Tag = marked ? "mark" : "span";
        return (
          <Tag key={start} className={className}>
            {text}
          </Tag>
        );
      })}
      {more(text.length - part.end)}
      {ending && <span className={styles.tag}>{ending}</span>}
    </code>
  );
}

/** A wrapped line goes on further in than it began. Tab stops would shift with it, so tabs have none. */
function hangingIndent(text: string): CSSProperties | undefined {
  if (text.includes("\t")) return undefined;
  const width = Math.min(text.length - text.trimStart().length + 2, 12);
  return { paddingLeft: `${width}ch`, textIndent: `-${width}ch` };
}

function nameEnding(line: string, always: boolean): string | null {
  if (!line.endsWith("\n")) return "no newline at end of file";
  if (!always) return null;
  return line.endsWith("\r\n") ? "CRLF" : "LF";
}
