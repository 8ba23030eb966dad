import { ArrowDownFromLine, ArrowUpFromLine, Info, UnfoldVertical } from "lucide-react";
import { memo, type ReactNode } from "react";
import { classes } from "../classes";
import { countOf } from "../format";
import { CodeLine } from "./CodeLine";
import styles from "./DiffList.module.css";
import type { DiffDocument } from "./document";
import { Images } from "./Images";
import type { Line, SideName } from "./layout";
import type { Row } from "./list";
import type { DiffSource } from "./notes";
import type { Span } from "./rows";
import { isSelected, type LineSelection } from "./selection";

interface Props {
  path: string;
  document: DiffDocument;
  row: Row;
  sideTitles: Record<SideName, string>;
  /** Null unless it is in this file. */
  selection: LineSelection | null;
  onSelect?: (clicked: LineSelection, extend: boolean) => void;
  onUnfold(path: string, span: Span): void;
}

const unfoldStep = 20;

/** A row of a loaded file, other than its header and the annotation. */
export const DiffRow = memo(function DiffRow(props: Props): ReactNode {
  const { path, document, row, selection, onSelect } = props;

  function codeLine(line: Line | null, column: SideName | null): ReactNode {
    const inColumn = column === null || (selection?.side ?? column) === column;
    return (
      <CodeLine
        document={document}
        line={line}
        column={column}
        selected={line !== null && selection !== null && inColumn && isSelected(selection, line)}
        onSelect={
          onSelect &&
          (({ position }, side, extend) => onSelect({ path, anchor: position, head: position, side }, extend))
        }
      />
    );
  }

  switch (row.type) {
    case "line":
      return codeLine(row.line, null);
    case "pair":
      return (
        <div className={styles.pair}>
          {codeLine(row.old, "old")}
          {codeLine(row.new, "new")}
        </div>
      );
    case "fold":
      return <Fold hidden={row.hidden} onUnfold={(span) => props.onUnfold(path, span)} />;
    case "note":
      return (
        <p className={styles.note}>
          <Info size={14} aria-hidden />
          {row.text}
        </p>
      );
    case "start":
      return <p className={styles.start}>{nameStart(document.source)}</p>;
    case "images":
      return <Images source={document.source} titles={props.sideTitles} />;
    default:
      return null;
  }
});

function nameStart(source: DiffSource): string {
  return source.old.kind === "absent" || source.new.kind === "absent" ? "Whole file" : "Start of the file";
}

function Fold({ hidden, onUnfold }: { hidden: Span; onUnfold(span: Span): void }): ReactNode {
  const { start, end } = hidden;
  return (
    <div className={styles.fold}>
      <button type="button" className={styles.unfold} onClick={() => onUnfold(hidden)}>
        <UnfoldVertical size={14} aria-hidden />
        {countOf(end - start, "unchanged line")}
      </button>
      {end - start > unfoldStep + 5 && (
        <>
          <button
            type="button"
            className={classes(styles.unfold, styles.step)}
            onClick={() => onUnfold({ start, end: start + unfoldStep })}
          >
            <ArrowDownFromLine size={14} aria-hidden />
            First {unfoldStep}
          </button>
          <button
            type="button"
            className={classes(styles.unfold, styles.step)}
            onClick={() => onUnfold({ start: end - unfoldStep, end })}
          >
            <ArrowUpFromLine size={14} aria-hidden />
            Last {unfoldStep}
          </button>
        </>
      )}
    </div>
  );
}
