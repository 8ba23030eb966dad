import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { edit, hold, read, type Step, say, shell, together } from "../support/model";
import { cliProgram } from "../support/paths";
import type { ChatBody } from "../support/protocols/chat";
import { World } from "../support/world";
import type { Figure } from "./figures";
import { memoryOf, repeat, timed } from "./measure";
import { chatStream, type Replayed, replay } from "./replay";
import { lines } from "./tree";

const LATE_STEP = 1000;
const EARLY_STEP = 10;
/** So many steps on each side of those two are sampled. */
const REACH = 6;

/**
 * A step is timed up to the first bytes of the next request, so it includes building that request but not its transfer.
 * A read is so quick that the building shows, so it is also set beside an early step whose request is just as long.
 */
export async function long(): Promise<Figure[]> {
  const runs = await repeat(3, () =>
    inFreshWorld(async (world) => {
      world.configure({ "agents/tireless.md": `---\nmax_tool_rounds: ${LATE_STEP * 2}\n---\n` });
      world.environment.BELAY_CONTEXT_WINDOW = "1000000";
      const { gaps, sizes } = await count(world, LATE_STEP + REACH);
      const growth = Number(sizes[LATE_STEP]) - Number(sizes[EARLY_STEP]);
      return { gaps, padded: (await count(world, EARLY_STEP + REACH, growth)).gaps };
    }),
  );
  const around = (step: number, kind: "edit" | "read", round: "gaps" | "padded" = "gaps"): number[] =>
    runs.flatMap((run) =>
      run[round].slice(step - REACH, step + REACH).filter((_, index) => index % 2 === (kind === "edit" ? 0 : 1)),
    );
  const late = (kind: "edit" | "read") => ({ samples: around(LATE_STEP, kind), unit: "ms" as const });
  const early = (kind: "edit" | "read") => ({ name: "step 10", samples: around(EARLY_STEP, kind) });
  return [
    { work: "An edit at step 1,000", ...late("edit"), against: early("edit"), target: { atMost: 2 } },
    { work: "A read at step 1,000", ...late("read"), against: early("read") },
    {
      work: "The same, apart from the longer request",
      ...late("read"),
      against: { name: "step 10, with as long a request", samples: around(EARLY_STEP, "read", "padded") },
      target: { atMost: 2 },
    },
  ];
}

/** Raises a counter and reads it back, in turns. */
async function count(world: World, length: number, padding = 0): Promise<Replayed> {
  world.write({ "counter.txt": "count = 0;\n" });
  const steps = Array.from({ length: length / 2 }, (_, turn) => [
    together(say("x".repeat(turn === 0 ? padding : 0)), edit("counter.txt", `= ${turn};`, `= ${turn + 1};`)),
    read("counter.txt"),
  ]).flat();
  const replayed = await replay([...steps, say("Done.")].map(chatStream), (url) => {
    world.environment.BELAY_BASE_URL = url;
    return timed(world, cliProgram(), "run", "Count", "--json", "--agent", "tireless");
  });
  const last: ChatBody = JSON.parse(replayed.last);
  const results = last.messages.filter(({ role }) => role === "tool");
  assert.equal(replayed.gaps.length, length, "no step is tried again, and none is a summary");
  assert.deepEqual(
    results.filter((_, index) => index % 2 === 1).map(({ content }) => content),
    Array.from({ length: length / 2 }, (_, turn) => `1\tcount = ${turn + 1};\n`),
    "the last request holds every read, and each saw its edit",
  );
  return replayed;
}

const SESSIONS = 8;
const FILES_PER_SESSION = 20;

export async function sessions(): Promise<Figure[]> {
  const peaks = async (count: number, times: number): Promise<number[]> =>
    process.platform === "linux" ? repeat(times, () => inFreshWorld((world) => peakOfSessions(world, count))) : [];
  const work = "Peak memory of `belay serve`, eight sessions of 60 steps at once";
  return [
    { work, samples: await peaks(SESSIONS, 3), unit: "MB", target: { under: 150 } },
    { work: "The same with ten times as many", samples: await peaks(10 * SESSIONS, 1), unit: "MB" },
  ];
}

/** No session ends until all have done their work, so all hold their longest conversation at once. */
async function peakOfSessions(world: World, count: number): Promise<number> {
  const { model, workspace } = world;
  const folders = Array.from({ length: count }, (_, index) => `part${index}`);
  const closings = folders.map(() => hold(say("Done.")));
  const scripts = new Map(folders.map((folder, index) => [folder, [...workOn(world, folder), closings[index]]]));
  model.respond(({ body }) => scripts.get(body.messages[1]?.content ?? "")?.shift());

  const server = await world.serve();
  await server.call("workspace.open", { workspace });
  await Promise.all(folders.map((prompt) => server.call("rounds.start", { workspace, prompt, approvals: "allow" })));
  const list = () => server.call("sessions.list", { workspace });
  while ([...scripts.values()].some((steps) => steps.length > 0)) {
    assert(
      (await list()).every(({ running }) => running),
      "a session ended early",
    );
    await sleep(200);
  }
  for (const { release } of closings) release();
  while ((await list()).some(({ running }) => running)) await sleep(50);
  const peak = memoryOf(server, "VmHWM");

  for (const { id, title } of await list()) {
    const { events } = await server.call("sessions.events", { session: id });
    const outcomes = events.flatMap((event) => (event.type === "call_end" ? [event.outcome] : []));
    assert.deepEqual(outcomes, Array(FILES_PER_SESSION * 3).fill("done"));
    assert.equal(world.read(`${title}/log.txt`), "// Checked\n".repeat(FILES_PER_SESSION));
  }
  assert.equal(model.requests.length, count * (FILES_PER_SESSION * 3 + 1));
  assert(Number(model.requests.at(-1)?.raw.length) > 300_000);
  return peak;
}

/** Writes a folder of source files, and gives the steps that read each, edit it and run a command on it. */
function workOn(world: World, folder: string): Step[] {
  return Array.from({ length: FILES_PER_SESSION }, (_, index) => {
    const path = `${folder}/file${index}.ts`;
    world.write({ [path]: `// Unchecked\n${lines(index, 280).join("")}` });
    return [read(path), edit(path, "Unchecked", "Checked"), shell(`head -1 ${path} >> ${folder}/log.txt`)];
  }).flat();
}

/** These leave long records and responders behind, which must not weigh on other figures. */
async function inFreshWorld<Result>(use: (world: World) => Promise<Result>): Promise<Result> {
  const world = await World.create();
  try {
    return await use(world);
  } finally {
    await world.dispose();
  }
}
