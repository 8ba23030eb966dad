import type { Hunk, WordMark } from "../../api";

export type SideName = "old" | "new";

/** One line of the unified reading of a diff. */
export interface Line {
  kind: "unchanged" | "removed" | "added";
  /** Its index in the old text, from 0. Null for an added line. */
  old: number | null;
  new: number | null;
  /** Its index in the unified reading, which no folding or view mode changes. */
  position: number;
}

/** Lines that one hunk replaces, or that pair up one to one between hunks. */
export interface Run {
  /** The index of its hunk. Null for unchanged lines. */
  hunk: number | null;
  position: number;
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

export interface Layout {
  /** Each with its own ending. */
  lines: Record<SideName, readonly string[]>;
  marks: Record<SideName, ReadonlyMap<number, readonly WordMark[]>>;
  /** Together they cover both texts, in order. */
  runs: readonly Run[];
}

/** A line ends after `\n`, and the last one may lack it. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export function withoutEnding(line: string): string {
  if (line.endsWith("\r\n")) return line.slice(0, -2);
  return line.endsWith("\n") ? line.slice(0, -1) : line;
}

export function layOut(oldText: string, newText: string, hunks: readonly Hunk[]): Layout {
  const lines = { old: splitLines(oldText), new: splitLines(newText) };
  const runs: Run[] = [];
  const next = { position: 0, oldStart: 0, newStart: 0 };

  function add(hunk: number | null, oldCount: number, newCount: number): void {
    if (oldCount + newCount <= 0) return;
    const run = { hunk, ...next, oldCount, newCount };
    runs.push(run);
    next.position += lengthOf(run);
    next.oldStart += oldCount;
    next.newStart += newCount;
  }

  for (const [index, hunk] of hunks.entries()) {
    const unchanged = hunk.new_start - next.newStart;
    add(null, unchanged, unchanged);
    add(index, hunk.old_count, hunk.new_count);
  }
  const rest = lines.new.length - next.newStart;
  add(null, rest, rest);

  const marks = {
    old: byLine(hunks.flatMap((hunk) => hunk.old_marks)),
    new: byLine(hunks.flatMap((hunk) => hunk.new_marks)),
  };
  return { lines, marks, runs };
}

function byLine(marks: readonly WordMark[]): Map<number, WordMark[]> {
  const lines = new Map<number, WordMark[]>();
  for (const mark of marks) {
    const others = lines.get(mark.line);
    if (others) others.push(mark);
    else lines.set(mark.line, [mark]);
  }
  return lines;
}

/** How many lines the run has in the unified reading. */
export function lengthOf(run: Run): number {
  return run.hunk === null ? run.newCount : run.oldCount + run.newCount;
}

export function lineOf(run: Run, offset: number): Line {
  const position = run.position + offset;
  if (run.hunk === null) return { kind: "unchanged", old: run.oldStart + offset, new: run.newStart + offset, position };
  if (offset < run.oldCount) return { kind: "removed", old: run.oldStart + offset, new: null, position };
  return { kind: "added", old: null, new: run.newStart + offset - run.oldCount, position };
}

/** The side whose text stands for a line in the unified reading. */
export function sideOf(line: Line): SideName {
  return line.kind === "removed" ? "old" : "new";
}

/** The line as it is on that side, with its ending. */
export function textOf(layout: Layout, line: Line, side: SideName = sideOf(line)): string {
  return layout.lines[side][line[side] ?? -1] ?? "";
}
