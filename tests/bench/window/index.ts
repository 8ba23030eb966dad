import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { runStep, tool } from "../../../scripts/lib/run";
import { withoutServers } from "../../support/language-servers";
import type { World } from "../../support/world";
import type { Figure } from "../figures";
import { proportionalMemory, TICKS_PER_SECOND, ticksOf } from "../processes";
import { programOf } from "../programs";
import { lines, type Size, SMALL_TREE, withTree } from "../tree";
import { Display } from "./display";
import { KEY, OpenedWindow } from "./opened";

const FILE = "notes.ts";
const TEXT = lines(0, 100).join("");
/** Pooled threads take about ten seconds to retire. */
const REST_MS = 15_000;
const IDLE_MS = 10_000;
/** Every start is timed, and the first few are also left idle. */
const IDLE_RUNS = 2;

/** Belay sets this for itself where there is no graphics card, so the bare app gets it too. */
const RENDERER: Record<string, string> = ["/dev/dri", "/dev/dxg"].some(existsSync)
  ? {}
  : { WEBKIT_DISABLE_DMABUF_RENDERER: "1" };

type Samples = Record<"shown" | "typed" | "memory" | "processor", number[]>;

export async function desktopWindow(sizes: Size[]): Promise<Figure[]> {
  const bytes = statSync(programOf("BELAY_BIN")).size + statSync(programOf("BELAY_DESKTOP_BIN")).size;
  const installed: Figure = {
    work: "Both programs, without sidecars",
    samples: [bytes / 1e6],
    unit: "MB",
    target: { under: 80 },
  };
  if (process.platform !== "linux") return [{ work: "The window", samples: [], unit: "ms" }, installed];

  const figures: Figure[] = [];
  const display = await Display.start();
  try {
    for (const size of [{ files: SMALL_TREE, runs: 7 }, ...sizes]) {
      figures.push(...(await withTree(size.files, (world) => compare(world, display, size))));
    }
  } finally {
    await display.stop();
  }
  return [...figures, installed];
}

async function buildBarePage(world: World): Promise<void> {
  const source = fileURLToPath(new URL("page", import.meta.url));
  const built = join(world.folder, "bare-page");
  await runStep(
    tool("vite", "build", source, "--outDir", built, "--emptyOutDir", "--logLevel", "warn"),
    "The bare page did not build.",
  );
  world.environment.BARE_WINDOW_PAGE = built;
}

/** Belay opens the project with the tab that it was closed with. The two windows take turns. */
async function compare(world: World, display: Display, { files, runs }: Size): Promise<Figure[]> {
  await buildBarePage(world);
  // The bare editor has no language server, and what one weighs depends on what the machine has installed.
  withoutServers(world, "typescript");
  world.write({ [FILE]: TEXT });
  world.commit();
  const openBelay = () => new OpenedWindow(world, display, programOf("BELAY_DESKTOP_BIN"));
  const openBare = () => new OpenedWindow(world, display, programOf("BELAY_BARE_WINDOW"), RENDERER);

  // The first start of each fills the caches of fonts and shaders.
  const firstBelay = openBelay();
  await firstBelay.openFile(FILE);
  await firstBelay.close();
  const firstBare = openBare();
  await firstBare.timeUntilTyped();
  await firstBare.close();

  const belay: Samples = { shown: [], typed: [], memory: [], processor: [] };
  const bare: Samples = { shown: [], typed: [], memory: [], processor: [] };
  for (let run = 0; run < runs; run++) {
    world.write({ [FILE]: TEXT });
    const own = openBelay();
    await type(own, belay);
    await own.save();
    assert.notEqual(world.read(FILE), TEXT, "what was typed was not saved");
    assert.equal(world.read(FILE)?.replaceAll(KEY, ""), TEXT.replaceAll(KEY, ""));
    if (run < IDLE_RUNS) await leaveIdle(own, belay);
    await own.close();

    const other = openBare();
    await type(other, bare);
    if (run < IDLE_RUNS) await leaveIdle(other, bare);
    await other.close();
  }

  const tree = `${files.toLocaleString("en-US")} files`;
  const beside = (part: keyof Samples) => ({
    samples: belay[part],
    against: { name: "a bare app", samples: bare[part] },
  });
  return [
    { work: `${tree}: the window, from its start to its text`, ...beside("shown"), unit: "ms" },
    {
      work: `${tree}: the window, from its start to a typed key`,
      ...beside("typed"),
      unit: "ms",
      target: { atMost: 1.3 },
    },
    {
      work: `${tree}: its idle memory, web view included`,
      ...beside("memory"),
      unit: "MiB",
      target: { atMostMore: 60 },
    },
    {
      work: `${tree}: its idle CPU, with the cursor in the editor`,
      samples: belay.processor,
      unit: "%",
      target: { under: 0.5 },
    },
    { work: "The same, beside the bare app's", ...beside("processor"), unit: "%" },
  ];
}

async function type(window: OpenedWindow, samples: Samples): Promise<void> {
  const { shown, typed } = await window.timeUntilTyped();
  samples.shown.push(shown);
  samples.typed.push(typed);
}

async function leaveIdle(window: OpenedWindow, samples: Samples): Promise<void> {
  await sleep(REST_MS);
  const before = ticksOf(window.processes);
  await sleep(IDLE_MS);
  const seconds = (ticksOf(window.processes) - before) / TICKS_PER_SECOND;
  samples.processor.push((100 * seconds) / (IDLE_MS / 1000));
  samples.memory.push(proportionalMemory(window.processes));
}
