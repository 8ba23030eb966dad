import type { Event } from "../../ui/src/api/generated";
import { expect, type ModelRequest, type Server, type Step, say, together, type World } from "../support";
import { eventsOf } from "./running";

type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

export const ofType = <Type extends Event["type"]>(events: Event[], type: Type): EventOf<Type>[] =>
  events.filter((event): event is EventOf<Type> => event.type === type);

/**
 * Runs the calls in one round of `belay run`: as one reply, or for `compact` as one each.
 * Questions are denied unless `args` say otherwise.
 */
export async function play(world: World, steps: Step[], ...args: string[]) {
  world.model.script(...(steps.length === 0 || args.includes("compact") ? steps : [together(...steps)]), say("Done."));
  const { status, stdout, stderr } = await world.cli("run", "Make the change", "--json", ...args);
  expect(status, stderr).toBe(0);
  const events = eventsOf(stdout);
  const [end] = ofType(events, "round_end");
  if (!end) throw new Error(`The round has no end:\n${stdout}`);
  const calls = ofType(events, "call_end");
  const questions = ofType(events, "approval_asked").map(({ request }) => request);
  return { events, calls, questions, texts: calls.map(({ result }) => result), session: end.session, files: end.files };
}

/** A call, and its whole result or a pattern in it. */
export type Expectation = [step: Step, result: string | RegExp];

/** As `play`, and checks what the model is told of each call. */
export async function expectResults(world: World, rows: Expectation[], ...args: string[]) {
  const steps = rows.map(([step]) => step);
  const round = await play(world, steps, ...args);
  for (const [index, [step, wanted]] of rows.entries()) {
    const result = expect.soft(round.texts[index], JSON.stringify(step.calls).slice(0, 200));
    if (typeof wanted === "string") result.toBe(wanted);
    else result.toMatch(wanted);
  }
  return round;
}

export function lastRequest(world: World): ModelRequest["body"] {
  const request = world.model.requests.at(-1);
  if (!request) throw new Error("The model has had no request.");
  return request.body;
}

export const toolNames = (body?: ModelRequest["body"]): string[] =>
  body?.tools?.map((tool) => tool.function.name) ?? [];

export const lastPrompt = (world: World): string =>
  lastRequest(world).messages.findLast(({ role }) => role === "user")?.content ?? "";

/** The id in the marker that ends a cut result. */
export function markedId(result = ""): string {
  const id = result.match(/expand_context\(id="([0-9a-f]{10})"\)[^\n]*\n?$/)?.[1];
  if (!id) throw new Error(`There is no marker at the end of: ${result.slice(-300)}`);
  return id;
}

/** The first event of a type in a session that a server runs, once there is one. */
export async function waitFor<Type extends Event["type"]>(server: Server, session: string, type: Type) {
  let found: EventOf<Type> | undefined;
  const look = async () => {
    [found] = ofType((await server.call("sessions.events", { session })).events, type);
    return found;
  };
  await expect.poll(look, { intervals: [30] }).toBeDefined();
  return found as EventOf<Type>;
}

/** `count` lines, from "line 1" on. */
export const numberedLines = (count: number): string =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

export const utf16 = (text: string): Buffer => Buffer.from(`\ufeff${text}`, "utf16le");
export const latin1 = (text: string): Buffer => Buffer.from(text, "latin1");
