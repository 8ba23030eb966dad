import { type Layout, type Line, lengthOf, lineOf, type SideName } from "./layout";

/** Lines of one file, by their positions. Both ends are included. */
export interface LineSelection {
  path: string;
  anchor: number;
  head: number;
  /** Set when it was made within one column of the split view. */
  side: SideName | null;
}

export function isSelected(selection: LineSelection, line: Line): boolean {
  const { anchor, head, side } = selection;
  const within = line.position >= Math.min(anchor, head) && line.position <= Math.max(anchor, head);
  return within && (side === null || line[side] !== null);
}

/** Folded lines between the two ends count too. */
export function selectedLines(layout: Layout, selection: LineSelection): Line[] {
  const first = Math.min(selection.anchor, selection.head);
  const last = Math.max(selection.anchor, selection.head);
  const lines: Line[] = [];
  for (const run of layout.runs) {
    const end = Math.min(lengthOf(run), last + 1 - run.position);
    for (let offset = Math.max(0, first - run.position); offset < end; offset++) lines.push(lineOf(run, offset));
  }
  return lines.filter((line) => isSelected(selection, line));
}

export function selectHunk(path: string, layout: Layout, hunk: number): LineSelection | null {
  const run = layout.runs.find((candidate) => candidate.hunk === hunk);
  return run ? { path, anchor: run.position, head: run.position + lengthOf(run) - 1, side: null } : null;
}

/** What a click on a line's number selects. With `extend`, it grows the selection in that file. */
export function selectLine(previous: LineSelection | null, clicked: LineSelection, extend: boolean): LineSelection {
  if (!extend || previous?.path !== clicked.path) return clicked;
  return { ...previous, head: clicked.head, side: previous.side === clicked.side ? clicked.side : null };
}
