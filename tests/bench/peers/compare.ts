import { announce } from "../../../scripts/lib/task";
import type { World } from "../../support/world";
import { counted, type Figure } from "../figures";
import { settle } from "../measure";
import { SMALL_TREE } from "../tree";
import { type Agent, belay, codex, opencode } from "./agents";
import { FIRST_FILES, type Run, runTask } from "./task";

const AGENTS = [belay, codex, opencode];
const THINKING_MS = 250;
/** Of an edit, a command that reads and one that writes. */
const TURNS = 5;

type Runs = Map<Agent, Run[]>;
type Targets = Partial<Record<Agent["name"], Figure["target"]>>;

/** The agents take turns in the same tree, and each is first in turn, so that a slow spell falls on all. */
export async function compare(world: World, files: number, runs: number): Promise<Figure[]> {
  const tree = `${counted(files)} files`;
  world.write(FIRST_FILES);
  world.commit();
  // An agent's first run in a tree sets up its home, and takes its first snapshot.
  for (const agent of AGENTS) await runTask(agent, world, 1, 0);
  await settle();

  const thinking: Runs = new Map(AGENTS.map((agent) => [agent, []]));
  const instant: Runs = new Map(AGENTS.map((agent) => [agent, []]));
  for (let run = 0; run < runs; run++) {
    announce(`peers in ${tree}, run ${run + 1} of ${runs}`);
    const order = [...AGENTS.slice(run % AGENTS.length), ...AGENTS.slice(0, run % AGENTS.length)];
    for (const agent of order) thinking.get(agent)?.push(await runTask(agent, world, TURNS, THINKING_MS));
    for (const agent of order) instant.get(agent)?.push(await runTask(agent, world, TURNS, 0));
  }

  const rows = (
    work: string,
    unit: Figure["unit"],
    of: Runs[],
    take: (run: Run) => number | number[],
    targets: Targets = {},
  ) => {
    const samples = (agent: Agent): number[] => of.flatMap((taken) => taken.get(agent) ?? []).flatMap(take);
    return [codex, opencode].map(
      (peer): Figure => ({
        work: `${tree}: ${work}`,
        samples: samples(belay),
        unit,
        against: { name: peer.name, samples: samples(peer) },
        target: targets[peer.name],
      }),
    );
  };
  const isSmall = files <= SMALL_TREE;
  const quarter = { atMost: 1 / 4 };
  const writing = isSmall ? { Codex: quarter } : { Codex: { atMost: 1 }, opencode: quarter };
  // What comes before the first reply does not depend on the thinking time.
  const both = [thinking, instant];
  return [
    rows("start to first request", "ms", both, (run) => run.startMs, { Codex: quarter }),
    rows("an edit step", "ms", [thinking], (run) => run.gaps.edit, { Codex: { atMost: 1 / 10 } }),
    rows("a read-only command", "ms", [thinking], (run) => run.gaps.read, { Codex: quarter }),
    rows("a writing command", "ms", [thinking], (run) => run.gaps.write, writing),
    rows("the first request", "kB", both, (run) => run.firstKilobytes, { Codex: { under: 1 / 2 } }),
    rows("peak memory", "MB", both, (run) => run.peakMegabytes, { Codex: isSmall ? { atMost: 1 / 3 } : { under: 1 } }),
    rows("an edit step, with no thinking time", "ms", [instant], (run) => run.gaps.edit),
    rows("a read-only command, with no thinking time", "ms", [instant], (run) => run.gaps.read),
    rows("a writing command, with no thinking time", "ms", [instant], (run) => run.gaps.write),
  ].flat();
}
