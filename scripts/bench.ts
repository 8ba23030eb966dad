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

export async function main(args: string[]): Promise<number> {
  const { names, files, large } = readArguments(args);
  const chosen = select(groups, names);
  await setUp([git, gnuTime]);
  if (!process.env.BELAY_BIN) {
    await buildPrograms("release", { desktop: false });
    process.env.BELAY_BIN = builtProgram("release", "belay");
  }

  const figures = await runGroups(chosen, [{ files, runs: 5 }, ...(large ? [{ files: files * 10, runs: 1 }] : [])]);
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
