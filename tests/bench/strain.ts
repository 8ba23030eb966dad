import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { installLanguageServers } from "../../scripts/lib/language-servers";
import { installChromium } from "../../scripts/lib/setup";
import { announce } from "../../scripts/lib/task";
import type { Server } from "../support/server";
import { Strain } from "../support/strain";
import { until } from "../support/waiting";
import type { World } from "../support/world";
import { withBrowserApart, withBrowserBeside } from "./browsers";
import type { Figure } from "./figures";
import { BELAY_LINES, TYPED, timeKeys } from "./keystrokes";
import { SMALL_TREE, withTree } from "./tree";

const WORK = "A keystroke beside eight sessions, a flooding job, a language server and a large query";
const TURNS = 3;
const EARLY_KILLS = 5;
const FILE = "typed.py";
const TEXT = Array.from({ length: 500 }, (_, index) => `def part${index}(value):\n    return value + ${index}\n`).join(
  "",
);

/** Typing on an idle machine and under strain take turns. BELAY_SEED repeats the moments of a run's kills. */
export async function strain(): Promise<Figure[]> {
  if (process.platform !== "linux") return [{ work: WORK, samples: [], unit: "ms" }];
  await installLanguageServers();
  const seed = Number(process.env.BELAY_SEED ?? 1 + Math.floor(Math.random() * 1e6));
  announce(`The kills have the seed ${seed}`);
  const program = await installChromium();
  return withBrowserBeside(program, (beside) =>
    withBrowserApart(program, (apart) => withTree(SMALL_TREE, (world) => measure(world, seed, beside, apart))),
  );
}

async function measure(world: World, seed: number, beside: Browser, apart: Browser): Promise<Figure[]> {
  const strain = new Strain(world, { seed, thinkingMs: 250, rows: 1_000_000 });
  world.write({ [FILE]: TEXT });
  world.commit();
  const times: Record<"idle" | "busy" | "beside" | "apart", number[]> = { idle: [], busy: [], beside: [], apart: [] };
  for (let turn = 0; turn < TURNS; turn++) {
    const quiet = await strain.start();
    times.idle.push(...(await type(beside, world, quiet, strain.workers[0]?.session)));
    times.busy.push(...(await withBusyCores(world, () => type(beside, world, quiet, strain.workers[0]?.session))));
    await quiet.stop();
    await strain.atFullStrain(async (server) => {
      times.beside.push(...(await type(beside, world, server, strain.workers[0]?.session)));
      if (turn === 0) times.apart.push(...(await type(apart, world, server, strain.workers[0]?.session)));
    });
    for (let kill = 0; kill < EARLY_KILLS; kill++) await strain.killEarly();
  }
  const { events, steps } = await strain.finish();
  const slowest = (all: number[]): number[] => all.toSorted((a, b) => b - a).slice(0, all.length / 10);
  const against = { name: "an idle machine", samples: times.idle };
  return [
    { work: WORK, samples: times.beside, unit: "ms", against, target: { atMost: 2 } },
    {
      work: "The slowest tenth of them",
      samples: slowest(times.beside),
      unit: "ms",
      against: { ...against, samples: slowest(times.idle) },
    },
    {
      work: "A keystroke in an idle Belay, beside a busy loop for each core",
      samples: times.busy,
      unit: "ms",
      against,
    },
    { work: "A keystroke in a browser of another session", samples: times.apart, unit: "ms", against },
    {
      work: `Events that were all still there after ${TURNS * (EARLY_KILLS + 1)} kills, with ${steps} steps undone and redone`,
      samples: [events],
      unit: "notices",
    },
  ];
}

/** What any full load costs a key, even one that gives way as Belay's commands do and sends the page nothing. */
async function withBusyCores<Result>(world: World, use: () => Promise<Result>): Promise<Result> {
  const loop = ["-n", "10", "sh", "-c", "while :; do :; done"];
  const loops = Array.from({ length: availableParallelism() }, () => world.spawn("nice", loop));
  try {
    const result = await use();
    assert(
      loops.every(({ exitCode }) => exitCode === null),
      "a busy loop has ended",
    );
    return result;
  } finally {
    for (const child of loops) child.kill();
  }
}

/** Types a line into a file that has a language server, while the chat shows the session. */
async function type(browser: Browser, world: World, server: Server, session?: string): Promise<number[]> {
  const { workspace } = world;
  await server.call("workspace.save_state", { workspace, key: "shell.session", value: session ?? null });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  try {
    page.setDefaultTimeout(120_000);
    await page.goto(server.link);
    await page.getByRole("treeitem", { name: FILE }).click();
    await page.locator(BELAY_LINES).click({ position: { x: 200, y: 60 } });
    await page.keyboard.press("Control+Home");
    await page.keyboard.press("Enter");
    await page.keyboard.press("ArrowUp");
    const before = world.read(FILE);
    const mark = `# ${before?.length} `;
    await page.keyboard.type(mark);
    await until(
      "Pyright",
      async () => (await server.call("code.info", { workspace, path: FILE })).state === "running",
      200,
    );
    await sleep(3000);

    const times = await timeKeys(page, BELAY_LINES, mark);
    await page.keyboard.press("Control+s");
    await until("the save", () => world.read(FILE) !== before);
    assert.equal(world.read(FILE), `${mark}${TYPED}\n${before}`);
    return times;
  } finally {
    await page.close();
  }
}
