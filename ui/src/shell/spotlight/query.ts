export type Query =
  | { kind: "commands"; text: string }
  | { kind: "line"; line: number | undefined }
  | { kind: "anything"; text: string; line: number | undefined };

/** ">" starts a command, and ":" a line of the active file. A path may end in ":line" or ":line:column". */
export function parseQuery(input: string): Query {
  const typed = input.trim();
  if (typed.startsWith(">")) return { kind: "commands", text: typed.slice(1).trim() };
  const place = /:(\d*)(:\d*)?$/.exec(typed);
  const line = place?.[1] ? Number(place[1]) : undefined;
  if (place?.index === 0) return { kind: "line", line };
  return { kind: "anything", text: typed.slice(0, place?.index), line };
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
