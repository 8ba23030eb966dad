import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { cliProgram } from "../support/paths";
import type { World } from "../support/world";
import { counted, type Figure } from "./figures";
import { type Amounts, measureRound, nodeStep, repeat } from "./measure";
import { lines } from "./tree";

const RUNS = 11;

interface Sample {
  ms: number;
  /** Lines shown as removed, and as added. */
  changed: number[];
}

/** One line in each hundred changes. Even spacing is the worst case of a histogram diff, git's too. */
export async function diff(world: World, amounts: Amounts): Promise<Figure[]> {
  const changes = Math.floor(amounts.lines / 100);
  return [
    ...(await compare(world, changes, "scattered", (hundred) => 1 + ((hundred * hundred * 7919) % 97))),
    ...(await compare(world, changes, "evenly spaced", () => 50)),
  ];
}

async function compare(
  world: World,
  changes: number,
  spacing: string,
  placeIn: (hundred: number) => number,
): Promise<Figure[]> {
  const isExact = ({ changed }: Sample): boolean => changed.every((count) => count === changes);
  const before = lines(0, changes * 100);
  const after = before.map((line, number) =>
    number % 100 === placeIn(Math.floor(number / 100)) ? line.replace("compute", "recompute") : line,
  );
  world.write({ "long.ts": before.join(""), "../before.ts": before.join(""), "../after.ts": after.join("") });
  const { session } = (await measureRound(world, [nodeStep(world, 'fs.copyFileSync("../after.ts", "long.ts");')])).end;

  const gitArguments = ["diff", "--no-index", "--histogram", "../before.ts", "../after.ts"];
  const git = await repeat(RUNS, () => patch(world, "git", gitArguments));
  assert(git.every(isExact));
  const printed = await repeat(RUNS, () => patch(world, cliProgram(), ["diff", session]));

  const server = await world.serve();
  const request = { session, path: "long.ts", pending_only: false, ignore_whitespace: false };
  const shown = await repeat(RUNS, async (): Promise<Sample> => {
    const start = performance.now();
    const { hunks } = await server.call("review.diff", request);
    const ms = performance.now() - start;
    const total = (side: "old_count" | "new_count"): number => hunks.reduce((count, hunk) => count + hunk[side], 0);
    return { ms, changed: [total("old_count"), total("new_count")] };
  });
  await server.stop();
  rmSync(world.path("long.ts"));

  const figure = (work: string, samples: Sample[]): Figure => {
    assert(
      samples.every(({ changed }) => Math.min(...changed) >= changes),
      `${work}: changes are missing`,
    );
    return {
      work,
      samples: samples.map(({ ms }) => ms),
      unit: "ms",
      against: { name: "`git diff --histogram`", samples: git.map(({ ms }) => ms) },
      shortfall: samples.every(isExact) ? undefined : "a coarse diff",
    };
  };
  return [
    {
      ...figure(`\`belay diff\`: ${counted(before.length)} lines, ${counted(changes)} ${spacing} changes`, printed),
      target: { atMost: 2 },
    },
    figure("The same for the viewer, with both texts, over HTTP", shown),
  ];
}

async function patch(world: World, program: string, args: string[]): Promise<Sample> {
  const start = performance.now();
  const { stdout } = await world.run(program, args);
  const ms = performance.now() - start;
  return { ms, changed: [/^-export/gm, /^\+export/gm].map((pattern) => stdout.match(pattern)?.length ?? 0) };
}
