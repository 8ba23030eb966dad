import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { World } from "../support/world";
import type { Figure } from "./figures";
import { measureEdits, measureRound, repeat } from "./measure";

export async function start(small: World): Promise<Figure[]> {
  const samples = (await repeat(21, () => measureRound(small, []))).flatMap((round) => round.arrivals);
  return [{ work: "`belay run` to its first request", samples, unit: "ms", target: { under: 50 } }];
}

export async function step(small: World): Promise<Figure[]> {
  const samples = (await repeat(3, () => measureEdits(small))).flatMap((round) => round.gaps);
  return [{ work: "An edit step", samples, unit: "ms", target: { under: 10 } }];
}

export async function memory(small: World): Promise<Figure[]> {
  const rounds = await repeat(5, () => measureEdits(small, { memory: true }));
  const samples = rounds.flatMap((round) => round.peakMegabytes);
  return [{ work: "Peak memory of `belay run`, 30 edits", samples, unit: "MB", target: { under: 40 } }];
}

export async function idle(small: World): Promise<Figure[]> {
  const samples = process.platform === "linux" ? [await idleTicks(small)] : [];
  return [{ work: "CPU of an idle `belay serve` in 10 s", samples, unit: "ticks", target: { atMost: 0 } }];
}

async function idleTicks(world: World): Promise<number> {
  const server = await world.serve();
  const parameters = { workspace: world.workspace };
  let { coverage } = await server.call("workspace.open", parameters);
  while (coverage.state === "capturing") {
    await sleep(100);
    ({ coverage } = await server.call("workspace.info", parameters));
  }
  assert.equal(coverage.state, "covered");

  const ticks = (): number => {
    const afterName = readFileSync(`/proc/${server.process.pid}/stat`, "utf8").split(") ").at(-1) ?? "";
    const [user, system] = afterName.split(" ").slice(11);
    return Number(user) + Number(system);
  };
  // Pooled threads and connections take about ten seconds to retire.
  await sleep(12_000);
  const before = ticks();
  await sleep(10_000);
  const used = ticks() - before;
  assert.equal((await server.call("workspace.info", parameters)).coverage.state, "covered");
  await server.stop();
  return used;
}
