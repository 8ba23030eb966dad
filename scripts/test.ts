import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { scrubbed } from "./lib/environment";
import { buildEnvironment, isSetback } from "./lib/run";
import { setUp } from "./lib/setup";
import { type Context, type Stage, stages } from "./lib/stages";
import { describe, NONE, sum, type Tally } from "./lib/tally";
import { announce, select } from "./lib/task";

const MOST_FAILURES_OF_A_STAGE = 5;

interface Outcome {
  tally: Tally;
  summary: string;
}

/** `npm test [-- STAGE...]`. A stage brings along the builds that it needs. */
export async function main(names: string[]): Promise<number> {
  const wanted = new Set(select(stages, names).flatMap(withPrerequisites));
  const chosen = stages.filter((stage) => wanted.has(stage));
  const scratch = mkdtempSync(join(tmpdir(), "belay-tests-"));
  try {
    const home = join(scratch, "home");
    mkdirSync(home);
    return await runStages(chosen, { scratch, environment: scrubbed(buildEnvironment, home) });
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

function withPrerequisites(stage: Stage): Stage[] {
  const earlier = stages.find(({ name }) => name === stage.after);
  return earlier && !stage.unsupported ? [...withPrerequisites(earlier), stage] : [stage];
}

async function runStages(chosen: Stage[], context: Context): Promise<number> {
  await setUp(chosen.flatMap((stage) => stage.needs ?? []));
  for (const stage of chosen) await stage.prepare?.(context);

  const outcomes = new Map<string, Outcome>();
  for (const stage of chosen) {
    const earlier = outcomes.get(stage.after ?? "")?.tally ?? NONE;
    const obstacle = stage.unsupported ?? (earlier.failed + earlier.skipped > 0 && `"${stage.after}" did not succeed`);
    const outcome = obstacle
      ? { tally: { ...NONE, skipped: 1 }, summary: `skipped: ${obstacle}` }
      : await runStage(stage, context);
    outcomes.set(stage.name, outcome);
  }

  for (const [name, { tally }] of outcomes) {
    for (const failure of tally.failures?.slice(0, MOST_FAILURES_OF_A_STAGE) ?? [])
      console.log(`\n  ${name}: ${failure}`);
  }
  console.log();
  for (const [name, { summary }] of outcomes) console.log(`  ${name.padEnd(14)}${summary}`);
  const total = sum([...outcomes.values()].map(({ tally }) => tally));
  console.log(`\n${describe(total)}`);
  return total.failed > 0 ? 1 : 0;
}

async function runStage(stage: Stage, context: Context): Promise<Outcome> {
  announce(stage.name);
  const start = performance.now();
  const tally = await stage.run(context).catch((error: unknown): Tally => {
    if (!isSetback(error)) throw error;
    console.error(error.message);
    return { ...NONE, failed: 1 };
  });
  const seconds = `${Math.round((performance.now() - start) / 1000)} s`.padStart(7);
  const verdict = tally.failed > 0 ? "FAILED" : "ok    ";
  return { tally, summary: `${verdict}${seconds}${tally === NONE ? "" : `   ${describe(tally)}`}` };
}
