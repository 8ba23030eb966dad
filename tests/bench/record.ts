import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { targetFolder } from "../../scripts/lib/paths";
import type { RecordHit } from "../../ui/src/api/generated";
import { cliProgram } from "../support/paths";
import type { Server } from "../support/server";
import { World } from "../support/world";
import { counted, type Figure } from "./figures";
import { type Amounts, repeat, settle, timed, timedByShell } from "./measure";
import { type Planted, readSources, type SessionPlan, type Source, writeRecord } from "./recordCorpus";

const EVENTS_OF_A_SESSION = 200;
const LONG_SESSION = 10_000;
/** As the window asks for them. */
const PAGE = { sessions: 100, events: 400 };
const RUNS = 11;
const SESSIONS_WITH_A_HIT = 10;

/** Each is rare, and but for the last is made of trigrams that are common in code. */
const SOUGHT: (Planted & { kind: string; text: string })[] = [
  {
    kind: "a flag",
    text: "--force-with-lease",
    command: "git push --force-with-lease origin main",
    output: "Everything up-to-date\n",
  },
  {
    kind: "a path",
    text: "src/billing/refund_policy.rs",
    command: "git diff --stat",
    output: " src/billing/refund_policy.rs | 4 ++--\n",
  },
  {
    kind: "part of an identifier",
    text: "ileInvoiceTot",
    command: "node scripts/check.js",
    output: "TypeError: reconcileInvoiceTotals is not a function\n",
  },
  {
    kind: "Chinese words",
    text: "支付网关超时",
    command: "tail -1 server.log",
    output: "错误：支付网关超时，请重试\n",
  },
];
/** Too short for a trigram. */
const SHORT_TEXT = "网关";

interface Store {
  world: World;
  server: Server;
  jsonl: string;
  /** Belay's id of each session, by the one in the JSONL. */
  ids: Map<string, string>;
}

export async function record(_small: World, { events }: Amounts): Promise<Figure[]> {
  const sources = await readSources();
  const plans = planSessions(events);
  // Both lists then have a whole page, and both long sessions are the same.
  const few = plans.filter(({ id }, index) => id === "long" || index >= plans.length - PAGE.sessions);
  return withStore(sources, few, (nearlyEmpty) =>
    withStore(sources, plans, async (full) => {
      await settle();
      const size = `${counted(events)} events in ${counted(plans.length)} sessions`;
      return [
        space(full, size),
        ...(await searching(full)),
        await leastSearch(),
        ...(await opening(full, nearlyEmpty)),
      ];
    }),
  );
}

/** The long session lies in the middle, and those with a hit are spread evenly. */
function planSessions(events: number): SessionPlan[] {
  const count = Math.round(events / EVENTS_OF_A_SESSION);
  const usual = (events - LONG_SESSION) / (count - 1);
  const apart = Math.floor(count / SESSIONS_WITH_A_HIT);
  return Array.from({ length: count }, (_, index) => ({
    planted: index < apart * SESSIONS_WITH_A_HIT ? SOUGHT[index % apart] : undefined,
    ...(index === count >> 1
      ? { id: "long", events: LONG_SESSION }
      : { id: `session${index}`, events: Math.round((usual * (1 + (index % 7))) / 4) }),
  }));
}

async function withStore<Result>(
  sources: Source[],
  plans: SessionPlan[],
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  const world = await World.create();
  try {
    const jsonl = join(world.folder, "record.jsonl");
    writeRecord(jsonl, world.workspace, sources, plans);
    const loader = process.env.BELAY_LOAD_RECORD ?? join(targetFolder, "release", "examples", "load_record");
    const { stdout } = await timed(world, "sh", "-c", '"$0" "$1" < "$2"', loader, world.belayHome, jsonl);
    const made = stdout.trimEnd().split("\n");
    assert.equal(made.length, plans.length);
    const ids = new Map(plans.map(({ id }, index) => [id, made[index] ?? ""]));
    return await use({ world, server: await world.serve(), jsonl, ids });
  } finally {
    await world.dispose();
  }
}

function space({ world, jsonl }: Store, size: string): Figure {
  const bytes = readdirSync(world.belayHome, { recursive: true, encoding: "utf8" })
    .map((path) => statSync(join(world.belayHome, path)).size)
    .reduce((sum, one) => sum + one);
  return {
    work: `The data folder with ${size}`,
    samples: [bytes / 1e6],
    unit: "MB",
    against: { name: "the JSONL", samples: [statSync(jsonl).size / 1e6] },
    target: { atMost: 2 },
  };
}

async function searching({ world, server, jsonl, ids }: Store): Promise<Figure[]> {
  const figures: Figure[] = [];
  const sessionsOf = (found: (string | undefined)[]) => [...new Set(found)].sort();
  const printed = () => world.read("../printed")?.trimEnd() ?? "";
  for (const { kind, text } of [...SOUGHT, { kind: "two characters", text: SHORT_TEXT }]) {
    // The first run of each brings its files into the page cache.
    const warm = async (command: string) => (await timedByShell(world, RUNS + 1, command)).slice(1);
    const against = { name: "`rg -F -i`", samples: await warm(`rg -F -i -- '${text}' '${jsonl}'`) };
    const expected = sessionsOf(
      printed()
        .split("\n")
        .map((line) => ids.get(JSON.parse(line).session)),
    );
    assert.equal(expected.length, SESSIONS_WITH_A_HIT, `${text} is in other sessions too`);
    const check = (hits: RecordHit[]) => assert.deepEqual(sessionsOf(hits.map(({ session }) => session)), expected);

    const samples = await warm(`'${cliProgram()}' search --json -- '${text}'`);
    check(JSON.parse(printed()));
    const served = await repeat(RUNS, () =>
      timeOf(async () => check((await server.call("trajectory.search", { workspace: world.workspace, text })).hits)),
    );
    const target = text === SHORT_TEXT ? undefined : { atMost: 1 / 20 };
    figures.push(
      { work: `\`belay search\` for ${kind}`, samples, unit: "ms", against, target },
      { work: "The same in a running server", samples: served, unit: "ms", against, target },
    );
  }
  return figures;
}

/** What starting the process and opening its stores cost, whatever they hold. */
async function leastSearch(): Promise<Figure> {
  const world = await World.create();
  try {
    const samples = (await timedByShell(world, RUNS + 1, `'${cliProgram()}' search --json -- absent`)).slice(1);
    assert.deepEqual(JSON.parse(world.read("../printed") ?? ""), []);
    return { work: "`belay search` in an empty store", samples, unit: "ms" };
  } finally {
    await world.dispose();
  }
}

async function opening(full: Store, nearlyEmpty: Store): Promise<Figure[]> {
  const long = ({ ids }: Store) => ({ session: ids.get("long") ?? "" });
  const works: Record<string, (store: Store) => Promise<unknown[]>> = {
    "The first page of the session list": ({ server, world }) =>
      server.call("sessions.list", { workspace: world.workspace, archived: false, limit: PAGE.sessions }),
    "Opening a session of 10,000 events in the chat": async (store) =>
      (await store.server.call("sessions.events", { ...long(store), latest: PAGE.events, brief: true })).events,
    "Opening it in the Trajectory panel": async (store) =>
      (await store.server.call("trajectory.steps", long(store))).steps,
  };
  const figures: Figure[] = [];
  for (const [work, load] of Object.entries(works)) {
    const { length } = await load(nearlyEmpty);
    assert(length > 0);
    const timeIn = (store: Store) => timeOf(async () => assert.equal((await load(store)).length, length, work));
    await timeIn(full);
    const turns = await repeat(RUNS, async () => ({ full: await timeIn(full), empty: await timeIn(nearlyEmpty) }));
    figures.push({
      work,
      samples: turns.map((turn) => turn.full),
      unit: "ms",
      against: { name: "a nearly empty store", samples: turns.map((turn) => turn.empty) },
      target: { atMost: 2 },
    });
  }
  return figures;
}

async function timeOf(act: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await act();
  return performance.now() - start;
}
