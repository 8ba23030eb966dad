export type Pairs = Record<string, string>;

export interface Program {
  command?: string;
  args?: string[];
  env?: Pairs;
}

/** A program as it is typed. */
export interface ProgramText {
  line: string;
  variables: string;
}

/** Quotes hold a word together. A backslash is plain, as in a Windows path. Null when a quote is left open. */
export function splitWords(line: string): string[] | null {
  const part = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(part, ""))) return null;
  const words = line.match(/("[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(part, "$1$2"));
}

export function commandLine({ command, args = [] }: Program): string {
  const quoted = (word: string): string => {
    if (/^[^\s"']+$/.test(word)) return word;
    return word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
  };
  return command === undefined ? "" : [command, ...args].map(quoted).join(" ");
}

export function writePairs(pairs: Pairs | undefined, sign: "=" | ": "): string {
  return Object.entries(pairs ?? {})
    .map((pair) => pair.join(sign))
    .join("\n");
}

/** A name and its value on each line. Null when a line has no name. */
export function readPairs(text: string, sign: "=" | ":"): Pairs | null {
  const form = new RegExp(`^\\s*([^\\s=:]+)\\s*${sign}(.*)$`);
  const pairs: [string, string][] = [];
  for (const line of text.split("\n").filter((one) => one.trim() !== "")) {
    const [, name, value = ""] = form.exec(line) ?? [];
    if (name === undefined) return null;
    pairs.push([name, value.trim().replace(/^"([^"]*)"$/, "$1")]);
  }
  return Object.fromEntries(pairs);
}

export function textOf(program: Program): ProgramText {
  return { line: commandLine(program), variables: writePairs(program.env, "=") };
}

/** What was not edited stays as it was saved, as a value may hold what a field cannot. */
export function readProgram(
  text: ProgramText,
  saved: Program,
): { program: Program & { command: string }; complaints: Partial<ProgramText> } {
  const before = textOf(saved);
  const words = text.line === before.line ? [saved.command ?? "", ...(saved.args ?? [])] : splitWords(text.line);
  const env = text.variables === before.variables ? (saved.env ?? {}) : readPairs(text.variables, "=");
  const [command = "", ...args] = words ?? [];
  const complaints: Partial<ProgramText> = {};
  if (!words) complaints.line = "A quote is not closed.";
  else if (command === "") complaints.line = "Enter the command that starts it.";
  else if (/^\w+=/.test(command)) complaints.line = "No shell runs it, so variables go in the field below.";
  if (!env) complaints.variables = "Write each line as NAME=value.";
  return { program: { command, args, env: env ?? {} }, complaints };
}
