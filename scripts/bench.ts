import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { groups, runGroups } from "../tests/bench";
import { meetsTarget, table } from "../tests/bench/figures";
import type { Amounts } from "../tests/bench/measure";
import { type Program, programOf } from "../tests/bench/programs";
import { buildUi } from "./lib/build";
import { installDatabases } from "./lib/databases";
import { orderPrograms } from "./lib/ordering";
import {
  bubblewrap,
  databaseTools,
  git,
  gnuTime,
  type Need,
  networkNamespace,
  ripgrep,
  virtualDesktop,
  webView,
  windowDriver,
} from "./lib/packages";
import { suffix } from "./lib/paths";
import { runStep } from "./lib/run";
import { setUp } from "./lib/setup";
import { announce, Problem, select } from "./lib/task";

const USAGE = `Usage: npm run bench -- [GROUP...] [--files N] [--megabytes N] [--rows N] [--events N] [--lines N] [--large]

  GROUP          ${groups.map((group) => group.name).join(", ")} (default: all)
  --files N      the size of the generated tree (default: 50000)
  --megabytes N  the size of the long file, and of the long output (default: 1000)
  --rows N       the rows of the large table, of which a tenth is exported (default: 10000000)
  --events N     the events of the large record, 200 to a session (default: 1000000)
  --lines N      the lines of the edited file and of the diff, and Spotlight's paths; the code map has ten times as many (default: 100000)
  --large        once more in a tree ten times that size

These name programs to measure in place of a fresh release build. With all that the groups use, nothing is built.

  BELAY_BIN          belay
  BELAY_DESKTOP_BIN  belay-desktop, with a belay beside it, for window, level and typing
  BELAY_BARE_WINDOW  the example bare_window, for window
  BELAY_BARE_PARSE   the example bare_parse, for map
  BELAY_LOAD_RECORD  the example load_record, for record`;

/** What a group takes beside `belay` and the common tools. */
const EXTRAS: Record<string, { programs?: Program[]; needs?: Need[] }> = {
  peers: { needs: networkNamespace },
  window: { programs: ["BELAY_DESKTOP_BIN", "BELAY_BARE_WINDOW"], needs: virtualDesktop },
  level: { programs: ["BELAY_DESKTOP_BIN"], needs: virtualDesktop },
  typing: { programs: ["BELAY_DESKTOP_BIN"], needs: windowDriver },
  strain: { needs: databaseTools },
  map: { programs: ["BELAY_BARE_PARSE"] },
  database: { needs: databaseTools },
  record: { programs: ["BELAY_LOAD_RECORD"] },
};

/** With the two files that the rounds write, this is the most that Belay covers without asking. */
const LARGEST_TREE = 499_998;

export async function main(args: string[]): Promise<number> {
  const { names, files, large, ...amounts } = readArguments(args);
  const chosen = select(groups, names);
  const extras = chosen.flatMap(({ name }) => EXTRAS[name] ?? []);
  const used: Program[] = ["BELAY_BIN", ...extras.flatMap(({ programs = [] }) => programs)];
  const builds = used.some((variable) => !process.env[variable]);
  await setUp([
    git,
    gnuTime,
    bubblewrap,
    ripgrep,
    ...extras.flatMap(({ needs = [] }) => needs),
    ...(builds ? webView : []),
  ]);
  if (chosen.some(({ name }) => name === "database")) await installDatabases();
  if (builds) await buildEverything();
  for (const variable of used) process.env[variable] = programOf(variable);

  const tenfold = large ? [{ files: Math.min(files * 10, LARGEST_TREE), runs: 1 }] : [];
  const sizes = [{ files: Math.min(files, LARGEST_TREE), runs: 5 }, ...tenfold];
  const figures = await runGroups(chosen, sizes, amounts);
  const count = (verdict: boolean): number => figures.filter((figure) => meetsTarget(figure) === verdict).length;
  console.log(
    `\n${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, files in ${tmpdir()}, ${programOf("BELAY_BIN")}\n`,
  );
  console.log(`${table(figures)}\n\nTargets: ${count(true)} met, ${count(false)} missed`);
  return 0;
}

/** In one build, as each choice of packages gives the libraries other features, and so compiles them again. */
async function buildEverything(): Promise<void> {
  await buildUi();
  announce("Building Belay. The first time, this takes some minutes");
  await runStep(
    ["cargo", "build", "--locked", "--release", "--workspace", "--bins", "--examples"],
    "Belay did not build: see the error above.",
  );
  if (process.env.BELAY_BIN) return;
  const packaged = await orderPrograms();
  process.env.BELAY_BIN = join(packaged, `belay${suffix}`);
  process.env.BELAY_DESKTOP_BIN ||= join(packaged, `belay-desktop${suffix}`);
}

type Sizes = Amounts & { files: number };

function readArguments(args: string[]): Sizes & { names: string[]; large: boolean } {
  try {
    const options = {
      files: { type: "string", default: "50000" },
      megabytes: { type: "string", default: "1000" },
      rows: { type: "string", default: "10000000" },
      events: { type: "string", default: "1000000" },
      lines: { type: "string", default: "100000" },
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
      lines: Math.max(size("lines"), 2000),
      large: values.large,
    };
  } catch (error) {
    throw new Problem(`${(error as Error).message}\n\n${USAGE}`, 2);
  }
}
