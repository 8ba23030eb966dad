import type { Event } from "../../ui/src/api/generated";
import type { RoundEnd, World } from "../support";
import { ofType } from "./calling";
import { eventsOf } from "./running";

/** One round of `belay run` with an external agent, however it ends. */
export async function visit(world: World, prompt: string, ...args: string[]) {
  const agent = args.includes("--agent") || args.includes("--session") ? [] : ["--agent", "guest"];
  const { status, stdout } = await world.cli("run", prompt, "--json", ...agent, ...args);
  const events = eventsOf(stdout);
  const end = events.at(-1) as RoundEnd;
  const problem = `${end.error?.message} ${end.error?.hint}`;
  return {
    status,
    events,
    end,
    problem,
    session: end.session,
    said: saidIn(events),
    calls: ofType(events, "call_end"),
  };
}

export const saidIn = (events: Event[]): string[] => ofType(events, "reply").flatMap(({ text }) => text || []);
