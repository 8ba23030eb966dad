import { diff } from "@codemirror/merge";

/** Each different line is given one code unit, and those from here up come in pairs. */
const MOST_LINES = 0xd800;

interface Edit {
  from: number;
  to: number;
  lines: string[];
}

/** Both sets of changes to `base`, or null when they meet, or lie so close that their order is a guess. */
export function mergeLines(base: string, mine: string, theirs: string): string | null {
  const codes = new Map<string, string>();
  function encode(line: string): string {
    const code = codes.get(line) ?? String.fromCharCode(codes.size);
    codes.set(line, code);
    return code;
  }
  const baseLines = base.split("\n");
  const encodedBase = baseLines.map(encode).join("");
  function editsTo(text: string): Edit[] {
    const lines = text.split("\n");
    const changes = diff(encodedBase, lines.map(encode).join(""), { scanLimit: 5000, timeout: 100 });
    return changes.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, lines: lines.slice(fromB, toB) }));
  }

  const edits = [...editsTo(mine), ...editsTo(theirs)].sort((one, other) => one.from - other.from);
  if (codes.size > MOST_LINES) return null;
  const parts: string[][] = [];
  let reached = -1;
  for (const { from, to, lines } of edits) {
    if (from <= reached) return null;
    parts.push(baseLines.slice(Math.max(0, reached), from), lines);
    reached = to;
  }
  return [...parts, baseLines.slice(Math.max(0, reached))].flat().join("\n");
}
