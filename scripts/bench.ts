import { cpus, tmpdir } from "node:os";
import { parseArgs } from "node:util";
import { groups, runGroups } from "../tests/bench";
import { meetsTarget, table } from "../tests/bench/figures";
import { buildPrograms } from "./lib/build";
import { installDatabases } from "./lib/databases";
import { bubblewrap, databaseTools, git, gnuTime, ripgrep } from "./lib/packages";
import { builtProgram } from "./lib/paths";
import { runStep } from "./lib/run";
import { setUp } from "./lib/setup";
import { Problem, select } from "./lib/task";

const USAGE = `Usage: npm run bench -- [GROUP...] [--files N] [--megabytes N] [--rows N] [--events N] [--large]

  GROUP          ${groups.map((group) => group.name).join(", ")} (default: all)
  --files N      the size of the generated tree (default: 50000)
  --megabytes N  the size of the long file, and of the long output (default: 1000)
  --rows N       the rows of the large table, of which a tenth is exported (default: 10000000)
  --events N     the events of the large record, 200 to a session (default: 1000000)
  --large        once more in a tree ten times that size

BELAY_BIN names a program to measure in place of a fresh release build, and BELAY_LOAD_RECORD its load_record example.`;

/** With the two files that the rounds write, this is the most that Belay covers without asking. */
const LARGEST_TREE = 499_998;

export async function main(args: string[]): Promise<number> {
  const { names, files, megabytes, rows, events, large } = readArguments(args);
  const chosen = select(groups, names);
  const hasDatabases = chosen.some(({ name }) => name === "database");
  await setUp([git, gnuTime, bubblewrap, ripgrep, ...(hasDatabases ? databaseTools : [])]);
  if (hasDatabases) await installDatabases();
  if (!process.env.BELAY_BIN) {
    await buildPrograms("release", { desktop: false });
    process.env.BELAY_BIN = builtProgram("release", "belay");
  }
  if (chosen.some(({ name }) => name === "map")) {
    // With the command line's package, the libraries have the features that they were just built with.
    const example = ["--package", "belay-cli", "--package", "belay-code", "--example", "bare_parse"];
    await runStep(["cargo", "build", "--locked", "--release", ...example], "The bare parse did not build.");
  }
  if (chosen.some(({ name }) => name === "record") && !process.env.BELAY_LOAD_RECORD) {
    const example = ["--package", "belay-cli", "--package", "belay-trajectory", "--example", "load_record"];
    await runStep(["cargo", "build", "--locked", "--release", ...example], "The record's loader did not build.");
  }

  const tenfold = large ? [{ files: Math.min(files * 10, LARGEST_TREE), runs: 1 }] : [];
  const sizes = [{ files: Math.min(files, LARGEST_TREE), runs: 5 }, ...tenfold];
  const figures = await runGroups(chosen, sizes, megabytes, rows, events);
  const count = (verdict: boolean): number => figures.filter((figure) => meetsTarget(figure) === verdict).length;
  console.log(`\n${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, files in ${tmpdir()}\n`);
  console.log(`${table(figures)}\n\nTargets: ${count(true)} met, ${count(false)} missed`);
  return 0;
}

type Sizes = Record<"files" | "megabytes" | "rows" | "events", number>;

function readArguments(args: string[]): Sizes & { names: string[]; large: boolean } {
  try {
    const options = {
      files: { type: "string", default: "50000" },
      megabytes: { type: "string", default: "1000" },
      rows: { type: "string", default: "10000000" },
      events: { type: "string", default: "1000000" },
      large: { type: "boolean", default: false },
    } as const;
    const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
    const size = (name: keyof Sizes): number => {
      if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} takes a positive whole number.`);
      return Number(values[name]);
    };
    return {
      names: positionals,
      files: size("files"),
      megabytes: size("megabytes"),
      rows: Math.max(size("rows"), 1000),
      events: Math.max(size("events"), 20_000),
      large: values.large,
    };
  } catch (error) {
    throw new Problem(`${(error as Error).message}\n\n${USAGE}`, 2);
  }
}
