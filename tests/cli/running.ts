import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Event } from "../../ui/src/api/generated";
import type { World } from "../support";
import { cliProgram } from "../support/paths";

export const eventsOf = (lines: string): Event[] =>
  lines
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The tool results in the model's latest request, oldest first. */
export function results(world: World): string[] {
  const messages = world.model.requests.at(-1)?.body.messages ?? [];
  return messages.filter(({ role }) => role === "tool").map(({ content }) => content ?? "");
}

export async function json(world: World, ...args: string[]) {
  const { stdout, stderr } = await world.cli(...args, "--json");
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

export async function latestSession(world: World): Promise<string> {
  return (await json(world, "sessions"))[0].id;
}

/** Starts `belay run --json`, and leaves it running. */
export function startRound(world: World, approvals = "allow") {
  const child = world.spawn(cliProgram(), ["run", "Make the change", "--json", "--approvals", approvals]);
  const ended = Promise.all([text(child.stdout), once(child, "close")]).then(([stdout, [status]]) => ({
    status,
    events: eventsOf(stdout),
  }));
  return { child, ended };
}
