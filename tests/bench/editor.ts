import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { installChromium } from "../../scripts/lib/setup";
import { launchOptions } from "../support/browser";
import { until } from "../support/waiting";
import { World } from "../support/world";
import { installCodeServer, openCodeServer } from "./codeServer";
import { counted, type Figure } from "./figures";
import { BELAY_LINES, REST_MS, rustSource, TYPED, timeKeys, timeUntilShown } from "./keystrokes";
import { type Amounts, settle } from "./measure";

/** Each is opened and typed in once, by each editor in turn, so that a slow spell falls on both. */
const NAMES = ["long0", "long1", "long2", "long3"];
const MARK = " zq";

interface Editor {
  start(world: World, page: Page): Promise<unknown>;
  /** What holds the lines in sight. */
  lines: string;
}

interface Opened {
  world: World;
  page: Page;
  lines: string;
  times: Record<"opening" | "atStart" | "inMiddle", number[]>;
}

const BELAY: Editor = { start: async (world, page) => page.goto((await world.serve()).link), lines: BELAY_LINES };
const CODE_SERVER: Editor = { start: openCodeServer, lines: ".editor-instance .view-lines" };

export async function editor(_small: World, { lines }: Amounts): Promise<Figure[]> {
  const editors = (await installCodeServer()) ? [BELAY, CODE_SERVER] : [BELAY];
  const worlds: World[] = [];
  const browser = await chromium.launch({ ...launchOptions, executablePath: await installChromium() });
  try {
    const all: Opened[] = [];
    for (const { start, ...shown } of editors) {
      const long = NAMES.map((name) => [`${name}.rs`, rustSource(name, lines)]);
      const world = await World.create({ "short.rs": rustSource("short", 100), ...Object.fromEntries(long) });
      worlds.push(world);
      world.commit();
      await settle();
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      page.setDefaultTimeout(120_000);
      await start(world, page);
      const opened = { world, page, ...shown, times: { opening: [], atStart: [], inMiddle: [] } };
      // The first file also loads the editor's code and the grammar.
      await open(opened, "short");
      all.push(opened);
    }
    for (const [turn, name] of NAMES.entries()) {
      for (const opened of turn % 2 === 0 ? all : all.toReversed()) await takeTurn(opened, name, lines);
    }
    const [own, peer] = all;
    const figure = (work: string, part: keyof Opened["times"]): Figure => ({
      work,
      samples: own?.times[part] ?? [],
      unit: "ms",
      against: { name: "code-server", samples: peer?.times[part] ?? [] },
      target: { atMost: 1 },
    });
    return [
      figure(`Opening a file of ${counted(lines)} lines, from the click to its text`, "opening"),
      figure("A keystroke near its start, to the frame that shows it", "atStart"),
      figure("A keystroke in its middle", "inMiddle"),
    ];
  } finally {
    await browser.close();
    for (const world of worlds) await world.dispose();
  }
}

async function takeTurn(opened: Opened, name: string, length: number): Promise<void> {
  const { world, page, lines, times } = opened;
  times.opening.push(await open(opened, name));
  await page.locator(lines).click({ position: { x: 200, y: 60 } });
  times.atStart.push(...(await type(opened, name, 1)));
  times.inMiddle.push(...(await type(opened, name, Math.floor(length / 20))));
  await page.keyboard.press("Control+s");
  await until("what was typed to be saved", () => world.read(`${name}.rs`)?.split(MARK + TYPED).length === 3, 200);
}

async function open({ page, lines }: Opened, name: string): Promise<number> {
  await page.getByRole("treeitem", { name: `${name}.rs` }).hover();
  await sleep(REST_MS);
  return timeUntilShown(page, lines, `${name}_0(`, async () => {
    await page.mouse.down();
    await page.mouse.up();
  });
}

/** In the body of the function with this number. */
async function type({ page, lines }: Opened, name: string, item: number): Promise<number[]> {
  await page.keyboard.press("Control+g");
  await sleep(500);
  await page.keyboard.type(String(item * 10 + 3));
  await sleep(500);
  await page.keyboard.press("Enter");
  await page
    .locator(lines)
    .filter({ hasText: `${name}_${item}(` })
    .waitFor();
  await page.keyboard.press("End");
  await page.keyboard.type(MARK);
  await sleep(REST_MS);
  const times = await timeKeys(page, lines, MARK.trim());
  await page.keyboard.press("Escape");
  return times;
}
