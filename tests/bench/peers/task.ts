import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cliProgram } from "../../support/paths";
import type { World } from "../../support/world";
import { timed } from "../measure";
import { replay } from "../replay";
import { type Action, type Agent, belay } from "./agents";

export type Kind = "edit" | "read" | "write";

export interface Run {
  /** From starting the process to its first request. */
  startMs: number;
  firstKilobytes: number;
  /** From each reply to the next request. */
  gaps: Record<Kind, number[]>;
  /** Of the largest of its processes. */
  peakMegabytes: number;
}

interface Planned {
  kind?: Kind;
  action: Action;
  /** What the next request has to tell the model. */
  printed?: string;
  /** The files as they have to be by then. */
  files: Files;
}

type Files = Record<"counter.txt" | "log.txt", string>;

const PATIENCE_MS = 600_000;
const line = (count: number): string => `count = ${count};`;
const filesAt = (count: number, entries: number): Files => ({
  "counter.txt": `${line(count)}\n`,
  "log.txt": Array.from({ length: entries }, (_, entry) => `entry ${entry}\n`).join(""),
});
export const FIRST_FILES: Files = filesAt(0, 0);

/** The kinds take turns, as in a real task. The last command tells whether commands run in a sandbox. */
function plan(turns: number): Planned[] {
  const turn = (count: number): Planned[] => [
    {
      kind: "edit",
      action: { file: "counter.txt", from: line(count), to: line(count + 1) },
      files: filesAt(count + 1, count),
    },
    {
      kind: "read",
      action: { command: "cat counter.txt" },
      printed: line(count + 1),
      files: filesAt(count + 1, count),
    },
    {
      kind: "write",
      action: { command: `echo entry ${count} >> log.txt && tail -n 1 log.txt` },
      printed: `entry ${count}`,
      files: filesAt(count + 1, count + 1),
    },
  ];
  return [
    ...Array.from({ length: turns }, (_, count) => turn(count)).flat(),
    { action: { command: "readlink /proc/self/ns/mnt" }, printed: "mnt:[", files: filesAt(turns, turns) },
  ];
}

/** Has the agent do the task, checks every step of it, and puts the files back. */
export async function runTask(agent: Agent, world: World, turns: number, thinkingMs: number): Promise<Run> {
  const steps = plan(turns);
  const actions = [...steps.map(({ action }) => action), { text: "Done." }];
  const onDisk = () => Object.fromEntries(Object.keys(FIRST_FILES).map((path) => [path, world.read(path)]));
  const report = join(world.folder, "peak-memory");
  const seen: { body: string; files: object }[] = [];
  let startedAt = 0;
  let printed = "";

  const { firstAt, gaps, sizes, last } = await replay(
    actions.map((action, number) => agent.stream(action, number, world)),
    async (url) => {
      const { command, environment } = agent.launch(world, url);
      const options = { cwd: world.workspace, env: environment, timeout: PATIENCE_MS };
      startedAt = performance.now();
      const running = promisify(execFile)("time", ["--format=%M", `--output=${report}`, ...command], options);
      running.child.stdin?.end();
      printed = (await running).stdout;
    },
    { thinkingMs, onRequest: (body) => seen.push({ body, files: onDisk() }) },
  );

  assert.equal(seen.length, actions.length, `${agent.name} made another number of requests:\n${printed}`);
  for (const [index, step] of steps.entries()) {
    const { body = "", files } = seen[index + 1] ?? {};
    const result = agent.lastResult(body);
    const failure = `${agent.name} did not do ${JSON.stringify(step.action)}:\n${result}`;
    assert.deepEqual(files, step.files, failure);
    assert(result.includes(step.printed ?? ""), failure);
  }
  const isSandboxed = !agent.lastResult(last).includes(readlinkSync("/proc/self/ns/mnt"));
  assert.equal(isSandboxed, agent.hasSandbox, `${agent.name} ran ${isSandboxed ? "in a" : "with no"} sandbox`);

  if (agent === belay) {
    await timed(world, cliProgram(), "undo", JSON.parse(printed.trimEnd().split("\n").at(-1) ?? "").session);
    assert.deepEqual(onDisk(), FIRST_FILES, "Undo did not take the task back");
  } else {
    world.write(FIRST_FILES);
  }

  const gapsOf = (kind: Kind): number[] => gaps.filter((_, index) => steps[index]?.kind === kind);
  return {
    startMs: firstAt - startedAt,
    firstKilobytes: Number(sizes[0]) / 1000,
    gaps: { edit: gapsOf("edit"), read: gapsOf("read"), write: gapsOf("write") },
    peakMegabytes: (Number(readFileSync(report, "utf8")) * 1024) / 1e6,
  };
}
