interface Spot {
  line?: number;
  column?: number;
}

export type Query =
  | { kind: "commands"; text: string }
  | { kind: "fileSymbols"; text: string }
  | { kind: "symbols"; text: string }
  | { kind: "history"; text: string; everywhere: boolean }
  | ({ kind: "line" } & Spot)
  | ({ kind: "anything"; text: string } & Spot);

const PREFIXES: Record<string, "commands" | "fileSymbols" | "symbols"> = {
  ">": "commands",
  "@": "fileSymbols",
  "#": "symbols",
};

/** ":" starts a line of the active file. A path may end in ":line" or ":line:column". */
export function parseQuery(input: string): Query {
  const typed = input.trim();
  const kind = PREFIXES[typed.charAt(0)];
  if (kind) return { kind, text: typed.slice(1).trim() };
  const [marks] = /^\?\??/.exec(typed) ?? [];
  if (marks) return { kind: "history", text: typed.slice(marks.length).trim(), everywhere: marks === "??" };
  const place = /:(\d*)(?::(\d*))?$/.exec(typed);
  const [line, column] = [place?.[1], place?.[2]].map((digits) => (digits ? Number(digits) : undefined));
  if (place?.index === 0) return { kind: "line", line, column };
  return { kind: "anything", text: typed.slice(0, place?.index), line, column };
}

/** Where the typed characters are in a name, in code points: in one piece if they can be. Null if some are missing. */
export function positionsIn(name: string, typed: string): number[] | null {
  const lower = (text: string): string[] => [...text].map((character) => character.toLowerCase());
  const [characters, wanted] = [lower(name), lower(typed.replaceAll(" ", ""))];
  let next = Math.max(
    0,
    characters.findIndex((_, start) => wanted.every((one, index) => characters[start + index] === one)),
  );
  const positions: number[] = [];
  for (const character of wanted) {
    next = characters.indexOf(character, next) + 1;
    if (next === 0) return null;
    positions.push(next - 1);
  }
  return positions;
}

export interface Run {
  text: string;
  marked: boolean;
  /** In code points. */
  start: number;
}

/** Splits text into runs that are matched or not. Positions count code points from `offset` before the text. */
export function markRuns(text: string, positions: readonly number[], offset = 0): Run[] {
  const runs: Run[] = [];
  for (const [start, character] of [...text].entries()) {
    const marked = positions.includes(start + offset);
    const last = runs.at(-1);
    if (last?.marked === marked) last.text += character;
    else runs.push({ text: character, marked, start });
  }
  return runs;
}
