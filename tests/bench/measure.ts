import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Event } from "../../ui/src/api/generated";
import { edit, type Step, say, shell } from "../support/model";
import { cliProgram } from "../support/paths";
import type { Server } from "../support/server";
import type { RoundEnd, World } from "../support/world";

/** The sizes that the command's flags set, beside the tree's. */
export type Amounts = Record<"megabytes" | "rows" | "events" | "lines", number>;

export interface MeasuredRound {
  end: RoundEnd;
  /** From starting the process to each request to the model, in milliseconds. */
  arrivals: number[];
  /** For each step, from the model's reply to the next request. */
  gaps: number[];
  /** What the model was told of each call. */
  results: string[];
  /** Empty unless it was asked for and the platform can tell. */
  peakMegabytes: number[];
}

/** Runs the steps through `belay run`, and checks that every call succeeded. */
export async function measureRound(
  world: World,
  steps: Step[],
  { memory = false, agent = "coder" } = {},
): Promise<MeasuredRound> {
  const { model } = world;
  const report = join(world.folder, "peak-memory");
  const meter = memory && process.platform === "linux" ? ["time", "--format=%M", `--output=${report}`] : [];
  const [program = "", ...args] = [...meter, cliProgram(), "run", "Make the change", "--json", "--approvals", "allow"];
  model.requests.length = 0;
  model.script(...steps, say("Done."));

  const start = performance.now();
  const { stdout } = await timed(world, program, ...args, "--agent", agent);
  const events: Event[] = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const outcomes = events.flatMap((event) => (event.type === "call_end" ? [event.outcome] : []));
  assert.deepEqual(
    outcomes,
    steps.map(() => "done"),
    `a call failed:\n${stdout}`,
  );
  assert.equal(model.requests.length, steps.length + 1);
  const end = events.at(-1);
  assert(end?.type === "round_end" && end.stop === "done");

  return {
    end,
    arrivals: model.requests.map(({ receivedAt }) => receivedAt - start),
    gaps: model.requests.slice(1).map(({ receivedAt }, step) => receivedAt - Number(model.requests[step]?.answeredAt)),
    results: events.flatMap((event) => (event.type === "call_end" ? [event.result] : [])),
    peakMegabytes: meter.length > 0 ? [(Number(readFileSync(report, "utf8")) * 1024) / 1e6] : [],
  };
}

/** Runs a program to a successful end. */
export async function timed(world: World, program: string, ...args: string[]): Promise<{ ms: number; stdout: string }> {
  const start = performance.now();
  const { status, stdout, stderr } = await world.run(program, args);
  const ms = performance.now() - start;
  assert.equal(status, 0, `${program} ${args[0]} failed:\n${stderr}\n${stdout.slice(-2000)}`);
  return { ms, stdout };
}

export async function repeat<Result>(times: number, take: () => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < times) results.push(await take());
  return results;
}

/** Lets earlier writes reach the disk and grow old: git and Belay both read a just-written file again. */
export async function settle(): Promise<void> {
  if (process.platform !== "win32") spawnSync("sync");
  await sleep(3000);
}

/** A process's time from its start to its end, as a shell sees it: Node adds milliseconds to each that it starts. */
export async function timedByShell(world: World, times: number, command: string): Promise<number[]> {
  const loop = `for _ in {1..${times}}; do a=$EPOCHREALTIME; { ${command}; } > ../printed || exit; echo $a $EPOCHREALTIME; done`;
  const { stdout } = await timed(world, "bash", "-c", loop);
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" ").map(Number))
    .map(([start = 0, end = 0]) => (end - start) * 1000);
}

/** Writes a script beside the workspace, and gives the step that runs it. */
export function nodeStep(world: World, source: string): Step {
  writeFileSync(join(world.folder, "change.cjs"), `const fs = require("node:fs");\n${source}`);
  return shell("node ../change.cjs");
}

/** Thirty edits of one file. */
export async function measureEdits(world: World, options?: { memory: boolean }): Promise<MeasuredRound> {
  world.write({ "counter.txt": "count = 0;\n" });
  const steps = Array.from({ length: 30 }, (_, step) => edit("counter.txt", `= ${step};`, `= ${step + 1};`));
  const round = await measureRound(world, steps, options);
  assert.equal(world.read("counter.txt"), "count = 30;\n");
  return round;
}

/** Changes nothing, though the command check cannot know that, so it has both its scans. */
export const UNKNOWN_COMMAND = "umask 022";

/** The gaps of commands that change nothing. A last command does change a file, to show that the scans are real. */
export async function measureCommands(world: World, count: number): Promise<number[]> {
  const nothing = Array.from({ length: count + 1 }, () => shell(UNKNOWN_COMMAND));
  const { gaps, end } = await measureRound(world, [...nothing, shell("echo more >> log.txt")]);
  assert.deepEqual(
    end.files.map(({ path, by }) => [path, by]),
    [["log.txt", "command"]],
  );
  // The first step also loads or makes the snapshot.
  return gaps.slice(1, -1);
}

/** In megabytes. Only Linux tells it. */
export function memoryOf(server: Server, field: "VmRSS" | "VmHWM"): number {
  const status = readFileSync(`/proc/${server.process.pid}/status`, "utf8");
  return (Number(status.match(new RegExp(`${field}:\\s*(\\d+)`))?.[1]) * 1024) / 1e6;
}
