import { cpus, tmpdir } from "node:os";
import { parseArgs } from "node:util";
import { groups, runGroups } from "../tests/bench";
import { meetsTarget, table } from "../tests/bench/figures";
import { buildPrograms } from "./lib/build";
import { git, gnuTime } from "./lib/packages";
import { builtProgram } from "./lib/paths";
import { setUp } from "./lib/setup";
import { Problem, select } from "./lib/task";

const USAGE = `Usage: npm run bench -- [GROUP...] [--files N] [--large]

  GROUP      ${groups.map((group) => group.name).join(", ")} (default: all)
  --files N  the size of the generated tree (default: 50000)
  --large    once more in a tree ten times that size

BELAY_BIN names a program to measure in place of a fresh release build.`;

/** With the two files that the rounds write, this is the most that Belay covers without asking. */
const LARGEST_TREE = 499_998;

export async function main(args: string[]): Promise<number> {
  const { names, files, large } = readArguments(args);
  const chosen = select(groups, names);
  await setUp([git, gnuTime]);
  if (!process.env.BELAY_BIN) {
    await buildPrograms("release", { desktop: false });
    process.env.BELAY_BIN = builtProgram("release", "belay");
  }

  const tenfold = large ? [{ files: Math.min(files * 10, LARGEST_TREE), runs: 1 }] : [];
  const figures = await runGroups(chosen, [{ files: Math.min(files, LARGEST_TREE), runs: 5 }, ...tenfold]);
  const count = (verdict: boolean): number => figures.filter((figure) => meetsTarget(figure) === verdict).length;
  console.log(`\n${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, files in ${tmpdir()}\n`);
  console.log(`${table(figures)}\n\nTargets: ${count(true)} met, ${count(false)} missed`);
  return 0;
}

function readArguments(args: string[]): { names: string[]; files: number; large: boolean } {
  try {
    const options = {
      files: { type: "string", default: "50000" },
      large: { type: "boolean", default: false },
    } as const;
    const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
    if (!/^[1-9]\d*$/.test(values.files)) throw new Error("--files takes a positive whole number.");
    return { names: positionals, files: Number(values.files), large: values.large };
  } catch (error) {
    throw new Problem(`${(error as Error).message}\n\n${USAGE}`, 2);
  }
}
