import type { Objection, Rule } from "../../../api";

export interface Run {
  start: number;
  text: string;
  marked: boolean;
}

/** The subject in runs, with every place marked at which an objection's part stands. Parts may nest. */
export function markParts(subject: string, objections: Objection[]): Run[] {
  const marks = new Uint8Array(subject.length);
  for (const { part } of objections.filter(({ part }) => part !== "")) {
    for (let at = subject.indexOf(part); at >= 0; at = subject.indexOf(part, at + part.length)) {
      marks.fill(1, at, at + part.length);
    }
  }
  const runs: Run[] = [];
  for (let start = 0; start < subject.length; ) {
    const marked = marks[start] === 1;
    const change = marks.indexOf(marked ? 0 : 1, start);
    const end = change < 0 ? subject.length : change;
    runs.push({ start, text: subject.slice(start, end), marked });
    start = end;
  }
  return runs;
}

export function asSentence(clause: string): string {
  return clause.replace(/^\p{Ll}/u, (first) => first.toUpperCase()).replace(/[^.!?]$/, "$&.");
}

/** The words before and after the name of what a rule allows. */
export function wordRule({ tool, command, exact, workspace }: Rule): [string, string, string] {
  const place = workspace ? "in this workspace" : "in every workspace";
  if (command === undefined) return ["every call of", tool ?? "", place];
  return [exact ? "exactly" : "commands that begin with", command, place];
}
