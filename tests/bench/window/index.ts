import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { runStep, tool } from "../../../scripts/lib/run";
import { withoutServers } from "../../support/language-servers";
import { say } from "../../support/model";
import { nameOf } from "../../support/proc";
import { until } from "../../support/waiting";
import type { World } from "../../support/world";
import { counted, type Figure } from "../figures";
import { anonymousMemory, proportionalMemory, TICKS_PER_SECOND, ticksOf } from "../processes";
import { programOf } from "../programs";
import { lines, type Size, SMALL_TREE, withTree } from "../tree";
import { Display } from "./display";
import { withBelaysLayout } from "./layout";
import { KEY, OpenedWindow } from "./opened";

const FILE = "notes.ts";
const TEXT = lines(0, 100).join("");
/** Pooled threads take about ten seconds to retire. */
const REST_MS = 15_000;
const IDLE_MS = 10_000;
/** Every start is timed, and the first few are also left idle. */
const IDLE_RUNS = 2;

/** Where there is no graphics card, Belay sets this itself. The bare app is given it too. */
const RENDERER: Record<string, string> = ["/dev/dri", "/dev/dxg"].some(existsSync)
  ? {}
  : { WEBKIT_DISABLE_DMABUF_RENDERER: "1" };

type Samples = Record<"shown" | "typed" | "whole" | "memory" | "anonymous" | "backend" | "processor", number[]>;

const noSamples = (): Samples => ({
  shown: [],
  typed: [],
  whole: [],
  memory: [],
  anonymous: [],
  backend: [],
  processor: [],
});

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
    figures.push(...(await withTree(SMALL_TREE, (world) => memoryByPart(world, display))));
    figures.push(await withTree(SMALL_TREE, (world) => idleInPrompt(world, display)));
  } finally {
    await display.stop();
  }
  return [...figures, installed];
}

async function buildBarePage(world: World, name: "page" | "floor"): Promise<string> {
  const source = fileURLToPath(new URL(name, import.meta.url));
  const built = join(world.folder, `bare-${name}`);
  await runStep(
    tool("vite", "build", source, "--outDir", built, "--emptyOutDir", "--logLevel", "warn"),
    "The bare page did not build.",
  );
  return built;
}

function openBelay(world: World, display: Display, variables: Record<string, string> = {}): OpenedWindow {
  return new OpenedWindow(world, display, programOf("BELAY_DESKTOP_BIN"), variables);
}

function openBare(world: World, display: Display, page: string, renderer = RENDERER): OpenedWindow {
  return new OpenedWindow(world, display, programOf("BELAY_BARE_WINDOW"), { ...renderer, BARE_WINDOW_PAGE: page });
}

async function leaveFileOpen(world: World, display: Display): Promise<void> {
  // The bare editor has no language server, and what one weighs depends on what the machine has installed.
  withoutServers(world, "typescript");
  world.write({ [FILE]: TEXT });
  world.commit();
  const window = openBelay(world, display);
  await window.openFile(FILE);
  await window.close();
}

/** Belay opens the project with the tab that it was closed with. The windows take turns. */
async function compare(world: World, display: Display, { files, runs }: Size): Promise<Figure[]> {
  const [barePage, floorPage] = [await buildBarePage(world, "page"), await buildBarePage(world, "floor")];
  // The first start of each fills the caches of fonts and shaders.
  await leaveFileOpen(world, display);
  const firstBare = openBare(world, display, barePage);
  await firstBare.timeUntilTyped();
  await firstBare.close();

  const [belay, bare, floor] = [noSamples(), noSamples(), noSamples()];
  for (let run = 0; run < runs; run++) {
    world.write({ [FILE]: TEXT });
    const own = openBelay(world, display);
    await type(own, belay);
    belay.whole.push(await own.timeUntilWhole());
    await display.act("key underscore");
    await own.save();
    assert(world.read(FILE)?.includes(`${KEY}_`), "the cursor moved as the window was drawn");
    assert.equal(world.read(FILE)?.replace("_", "").replaceAll(KEY, ""), TEXT.replaceAll(KEY, ""));
    if (run < IDLE_RUNS) await leaveIdle(own, belay);
    await own.close();

    for (const [page, samples] of [
      [barePage, bare],
      [floorPage, floor],
    ] as const) {
      const other = openBare(world, display, page);
      await type(other, samples);
      if (run < IDLE_RUNS && samples === bare) await leaveIdle(other, samples);
      await other.close();
    }
  }

  const tree = `${counted(files)} files`;
  const beside = (part: keyof Samples, samples = belay) => ({
    samples: samples[part],
    against: { name: "a bare app", samples: bare[part] },
  });
  const withLibraries = "The bare app with React, the two fonts and one grammar";
  return [
    { work: `${tree}: the window, from its start to its text`, ...beside("shown"), unit: "ms" },
    {
      work: `${tree}: the window, from its start to a typed key`,
      ...beside("typed"),
      unit: "ms",
      target: { atMost: 1.3 },
    },
    { work: `${tree}: until all of it is drawn`, samples: belay.whole, unit: "ms" },
    { work: `${withLibraries}, to a typed key`, ...beside("typed", floor), unit: "ms" },
    {
      work: `${tree}: its idle memory, web view included`,
      ...beside("memory"),
      unit: "MiB",
      target: { atMostMore: 60 },
    },
    { work: "Of that, what no file holds", ...beside("anonymous"), unit: "MiB" },
    { work: "Of the whole, the backend's", samples: belay.backend, unit: "MiB" },
    {
      work: `${tree}: its idle CPU, with the cursor in the editor`,
      samples: belay.processor,
      unit: "%",
      target: { under: 0.5 },
    },
    { work: "The same, beside the bare app's", ...beside("processor"), unit: "%" },
  ];
}

/** From the bare app to Belay, each window adds one part to the one before. */
async function memoryByPart(world: World, display: Display): Promise<Figure[]> {
  const [barePage, floorPage] = [await buildBarePage(world, "page"), await buildBarePage(world, "floor")];
  await leaveFileOpen(world, display);
  const layoutPage = await withBelaysLayout(world, floorPage);
  const windows: Record<string, () => OpenedWindow> = {
    "of the bare app, with the renderer that WebKit chooses": () => openBare(world, display, barePage, {}),
    "of the bare app": () => openBare(world, display, barePage),
    "of its page in Belay's shell, with the backend": () => openBelay(world, display, { BELAY_UI_DIR: barePage }),
    "with React, the two fonts and one grammar too": () => openBelay(world, display, { BELAY_UI_DIR: floorPage }),
    "with Belay's elements and styles too": () => openBelay(world, display, { BELAY_UI_DIR: layoutPage }),
    "with Belay's code, which is all of it": () => openBelay(world, display),
    "of that, were the engine to compile nothing": () => openBelay(world, display, { JSC_useJIT: "0" }),
  };
  const figures: Figure[] = [];
  for (const [name, open] of Object.entries(windows)) {
    const window = open();
    await window.timeUntilTyped();
    await sleep(REST_MS + IDLE_MS);
    figures.push(
      { work: `Idle memory ${name}`, samples: [proportionalMemory(window.processes)], unit: "MiB" },
      { work: "Of that, what no file holds", samples: [anonymousMemory(window.processes)], unit: "MiB" },
    );
    await window.close();
  }
  return figures;
}

/** With no tab open, the focus starts in the prompt. */
async function idleInPrompt(world: World, display: Display): Promise<Figure> {
  const samples = noSamples();
  const window = openBelay(world, display);
  await window.timeUntilWhole();
  await leaveIdle(window, samples);
  world.model.script(say("Yes."));
  await display.act("type Awake", "key Return");
  await until(
    "the prompt to reach the model, which shows that it had the focus",
    () => world.model.requests.length > 0,
  );
  await window.close();
  const work = "The window's idle CPU, with the caret in the prompt";
  return { work, samples: samples.processor, unit: "%", target: { under: 0.5 } };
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
  samples.anonymous.push(anonymousMemory(window.processes));
  samples.backend.push(proportionalMemory(window.processes.filter((pid) => nameOf(pid) === "belay")));
}
