import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { shell } from "../support/model";
import { cliProgram } from "../support/paths";
import type { World } from "../support/world";
import { counted, type Figure, median } from "./figures";
import {
  measureCommands,
  measureEdits,
  measureRound,
  nodeStep,
  repeat,
  settle,
  timed,
  UNKNOWN_COMMAND,
} from "./measure";
import { contentOf, FILES_PER_FOLDER, folderOf, pathOf } from "./tree";

export interface Trees {
  small: World;
  large: World;
  /** How many files `large` has. */
  files: number;
  /** How often the slow kinds of work are repeated. */
  runs: number;
}

/** A command has a scan before and after it, so a scan is half of what the larger tree adds to its step. */
export async function scan({ small, large, files }: Trees): Promise<Figure[]> {
  await settle();
  const floor = median(await measureCommands(small, 15));
  const samples = (await measureCommands(large, 15)).map((gap) => (gap - floor) / 2);
  large.commit();
  await settle();
  large.git("status");
  const statuses = await repeat(15, () => timed(large, "git", "status", "--porcelain"));
  for (const { stdout } of statuses) assert.equal(stdout, "");
  const against = { name: "`git status`", samples: statuses.map(({ ms }) => ms) };
  return [{ work: `A scan of ${counted(files)} unchanged files`, samples, unit: "ms", against, target: { under: 1 } }];
}

/** Timed from the start of the process, since the copy may begin before the command that waits for it. */
export async function capture({ large, files, runs }: Trees): Promise<Figure[]> {
  const store = join(large.folder, "fresh-data");
  const repository = join(large.folder, "fresh.git");
  const git = [`--git-dir=${repository}`, `--work-tree=${large.workspace}`];
  const witness = pathOf(files - 1);

  const taken = await repeat(runs, async () => {
    await settle();
    large.environment.BELAY_HOME = store;
    const removal = nodeStep(large, `fs.rmSync(${JSON.stringify(witness)});`);
    const round = await measureRound(large, [shell(UNKNOWN_COMMAND), removal], { memory: true });
    assert.equal(large.read(witness), null);
    await timed(large, cliProgram(), "undo", round.end.session);
    assert.equal(large.read(witness), contentOf(files - 1));
    large.environment.BELAY_HOME = large.belayHome;

    large.git(...git, "init", "--quiet");
    await settle();
    const added = await timed(large, "git", ...git, "add", "-A");
    assert.equal(large.git(...git, "ls-files", "src").split("\n").length - 1, files);
    for (const folder of [store, repository]) rmSync(folder, { recursive: true });
    return { round, added };
  });

  return [
    {
      work: `The first capture of ${counted(files)} files`,
      samples: taken.map(({ round }) => Number(round.arrivals[1])),
      unit: "ms",
      against: { name: "`git add -A`", samples: taken.map(({ added }) => added.ms) },
      target: { atMost: 1 },
    },
    {
      work: `Peak memory of capturing ${counted(files)} files`,
      samples: taken.flatMap(({ round }) => round.peakMegabytes),
      unit: "MB",
      target: files <= 50_000 ? { under: 150 } : undefined,
    },
  ];
}

/** The two trees take turns, so that a slow spell of the disk falls on both. */
export async function edit({ small, large, files }: Trees): Promise<Figure[]> {
  await settle();
  const turns = await repeat(3, async () => ({ few: await measureEdits(small), many: await measureEdits(large) }));
  const samples = turns.flatMap(({ many }) => many.gaps);
  const against = { name: "the small tree", samples: turns.flatMap(({ few }) => few.gaps) };
  return [
    { work: `An edit step among ${counted(files)} files`, samples, unit: "ms", against, target: { atMost: 1.5 } },
  ];
}

export async function undo({ large, files, runs }: Trees): Promise<Figure[]> {
  const chosen = Array.from({ length: Math.min(1000, files) }, (_, file) => file);
  // Given a thousand separate paths, git would spend most of its time matching them.
  const folders = chosen.filter((file) => file % FILES_PER_FOLDER === 0).map(folderOf);
  const changed = (): number => chosen.filter((file) => large.read(pathOf(file)) !== contentOf(file)).length;
  const change = nodeStep(
    large,
    `for (const path of ${JSON.stringify(chosen.map(pathOf))}) fs.appendFileSync(path, "//\\n");`,
  );

  async function restoreWith(program: string, ...args: string[]): Promise<number> {
    assert.equal(changed(), chosen.length);
    await settle();
    const { ms } = await timed(large, program, ...args);
    assert.equal(changed(), 0);
    return ms;
  }

  const taken = await repeat(runs, async () => {
    const { end } = await measureRound(large, [change]);
    const belay = await restoreWith(cliProgram(), "undo", end.session);
    await timed(large, process.execPath, "../change.cjs");
    return { belay, git: await restoreWith("git", "restore", "--", ...folders) };
  });
  return [
    {
      work: `Undo of ${counted(chosen.length)} files among ${counted(files)}`,
      samples: taken.map(({ belay }) => belay),
      unit: "ms",
      against: { name: "`git restore`", samples: taken.map(({ git }) => git) },
      target: { atMost: 5 },
    },
  ];
}
