import type { World } from "../support/world";
import { choices, type Shape, type Surface } from "./shape";

/** Every command that the help lists. */
export async function commandsOf(world: World, words: string[] = []): Promise<Surface> {
  const { status, stdout, stderr } = await world.cli(...words, "-h");
  if (status !== 0) throw new Error(`belay ${words.join(" ")} -h failed: ${stderr}`);
  const surface = { [["command belay", ...words].join(" ")]: commandIn(stdout) };
  for (const entry of entriesUnder("Commands", stdout)) {
    const [name = ""] = entry.split(" ", 1);
    if (name !== "help") Object.assign(surface, await commandsOf(world, [...words, name]));
  }
  return surface;
}

/** A positional argument goes by its place, and a flag that takes no value is `null`. */
export function commandIn(help: string): Shape {
  const usage = help.match(/^Usage: .*/m)?.[0].split(" ") ?? [];
  const positional = entriesUnder("Arguments", help).map((entry, index) => [
    `argument ${index + 1}${entry.startsWith("<") ? "" : "?"}`,
    valuesIn(entry),
  ]);
  const flags = entriesUnder("Options", help).flatMap((entry) => {
    const [, short, long, value] = entry.match(/^(-\w\b)?(?:, )?(--[\w-]+)?( [<[][^\s]+[>\]])?/) ?? [];
    const mark = usage.includes(long ?? short ?? "") ? "" : "?";
    return [short, long].filter(Boolean).map((name) => [name + mark, value ? valuesIn(entry) : "null"]);
  });
  return { fields: Object.fromEntries([...positional, ...flags]) };
}

/** Each on one line. A line that is indented further than any name goes on with the entry before it. */
function entriesUnder(heading: string, help: string): string[] {
  const section = help.match(new RegExp(`^${heading}:\n((?: .*\n)*)`, "m"))?.[1] ?? "";
  const lines = section.replace(/\n {7,}/g, " ").split("\n");
  return lines.map((line) => line.trim()).filter(Boolean);
}

function valuesIn(entry: string): Shape {
  const listed = entry.match(/\[possible values: (.*?)\]/)?.[1];
  return listed ? choices(listed.split(", ")) : "string";
}
