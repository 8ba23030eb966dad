import { type Layout, type Line, lineOf, type Run } from "./layout";

export type DiffMode = "unified" | "split";

/** Positions from `start` up to, but without, `end`. */
export interface Span {
  start: number;
  end: number;
}

export type CodeRow = { position: number; hunk: number | null } & (
  | { type: "line"; line: Line }
  | { type: "pair"; old: Line | null; new: Line | null }
  | { type: "fold"; hidden: Span }
);

export const contextLines = 3;

/** A fold takes a row itself, so hiding fewer lines would save nothing. */
const smallestFold = 2;

/** Each line is in exactly one row, and only unchanged lines are ever in a fold. */
export function codeRows(layout: Layout, mode: DiffMode, unfolded: readonly Span[]): CodeRow[] {
  const rows: CodeRow[] = [];
  const opened = [...unfolded].sort((one, other) => one.start - other.start);
  for (const [index, run] of layout.runs.entries()) {
    if (run.hunk !== null) {
      addHunk(rows, run, mode);
      continue;
    }
    const end = run.position + run.newCount;
    const foldable = {
      start: run.position + (index === 0 ? 0 : contextLines),
      end: end - (index === layout.runs.length - 1 ? 0 : contextLines),
    };
    let shownFrom = run.position;
    for (const hidden of subtract(foldable, opened)) {
      if (hidden.end - hidden.start < smallestFold) continue;
      addUnchanged(rows, run, { start: shownFrom, end: hidden.start }, mode);
      rows.push({ type: "fold", position: hidden.start, hunk: null, hidden });
      shownFrom = hidden.end;
    }
    addUnchanged(rows, run, { start: shownFrom, end }, mode);
  }
  return rows;
}

function addHunk(rows: CodeRow[], run: Run, mode: DiffMode): void {
  const { hunk, oldCount, newCount } = run;
  const count = mode === "unified" ? oldCount + newCount : Math.max(oldCount, newCount);
  for (let offset = 0; offset < count; offset++) {
    const position = run.position + offset;
    if (mode === "unified") {
      rows.push({ type: "line", position, hunk, line: lineOf(run, offset) });
    } else {
      const removed = offset < oldCount ? lineOf(run, offset) : null;
      const added = offset < newCount ? lineOf(run, oldCount + offset) : null;
      rows.push({ type: "pair", position, hunk, old: removed, new: added });
    }
  }
}

function addUnchanged(rows: CodeRow[], run: Run, span: Span, mode: DiffMode): void {
  for (let position = span.start; position < span.end; position++) {
    const line = lineOf(run, position - run.position);
    if (mode === "unified") rows.push({ type: "line", position, hunk: null, line });
    else rows.push({ type: "pair", position, hunk: null, old: line, new: line });
  }
}

/** `holes` are in order of their starts, and may overlap. */
function subtract(whole: Span, holes: readonly Span[]): Span[] {
  const pieces: Span[] = [];
  let start = whole.start;
  for (const hole of holes) {
    if (hole.start >= whole.end) break;
    if (hole.start > start) pieces.push({ start, end: hole.start });
    start = Math.max(start, hole.end);
  }
  if (start < whole.end) pieces.push({ start, end: whole.end });
  return pieces;
}

export function linesIn(row: CodeRow): Line[] {
  if (row.type === "fold") return [];
  if (row.type === "line") return [row.line];
  return [row.old, row.new === row.old ? null : row.new].filter((line) => line !== null);
}
