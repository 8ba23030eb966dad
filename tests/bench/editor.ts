import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { installChromium } from "../../scripts/lib/setup";
import { launchOptions } from "../support/browser";
import { World } from "../support/world";
import { installCodeServer, openCodeServer } from "./codeServer";
import type { Figure } from "./figures";
import { settle } from "./measure";

const LINES = 100_000;
const FILES = 5;
export const TYPED = "thequickbrownfoxjumpsoverthelazydog";
/** A quick typist's pace. */
export const KEY_GAP_MS = 90;
/** For what an editor goes on doing after a file is shown, such as colouring it. */
const REST_MS = 3000;

interface Editor {
  start(world: World, page: Page): Promise<unknown>;
  /** What holds the lines in sight. */
  lines: string;
}

interface Times {
  opening: number[];
  atStart: number[];
  inMiddle: number[];
}

const BELAY: Editor = {
  start: async (world, page) => page.goto((await world.serve()).link),
  lines: ".cm-content",
};
const CODE_SERVER: Editor = { start: openCodeServer, lines: ".editor-instance .view-lines" };

/** Rust, for which neither editor starts a language server here. */
function source(name: string, lines: number): string {
  const item = (index: number): string => `/// Adds up part ${index}.
pub fn ${name}_${index}(values: &[u64], limit: u64) -> Result<u64, String> {
    let mut total = ${index};
    for value in values.iter().filter(|value| **value < limit) {
        total += value * ${index % 97};
    }
    check(total, "part ${index} is too large")?;
    Ok(total)
}

`;
  return Array.from({ length: lines / 10 }, (_, index) => item(index)).join("");
}

/** From the event that the action causes to the end of the first frame that shows the text, by the page's clock. */
export async function timeUntilShown(
  page: Page,
  editor: Pick<Editor, "lines">,
  text: string,
  act: () => Promise<void>,
): Promise<number> {
  const waiting = await page.evaluateHandle(
    ([selector, wanted]) => ({
      time: new Promise<Event>((resolve) => {
        for (const type of ["keydown", "pointerdown"]) addEventListener(type, resolve, { capture: true, once: true });
      }).then(async ({ timeStamp }) => {
        const { port1, port2 } = new MessageChannel();
        do {
          // A message that is posted as a frame begins arrives once it is drawn.
          await new Promise((resolve) => {
            port1.onmessage = resolve;
            requestAnimationFrame(() => port2.postMessage(null));
          });
          if (performance.now() - timeStamp > 60_000) throw new Error(`${wanted} was never shown.`);
        } while (!document.querySelector(selector)?.textContent.includes(wanted));
        return performance.now() - timeStamp;
      }),
    }),
    [editor.lines, text] as const,
  );
  await act();
  return waiting.evaluate(({ time }) => time);
}

async function type(page: Page, editor: Editor, line: number, name: string): Promise<number[]> {
  await page.keyboard.press("Control+g");
  await sleep(500);
  await page.keyboard.type(String(line));
  await sleep(500);
  await page.keyboard.press("Enter");
  await page
    .locator(editor.lines)
    .filter({ hasText: `${name}_${Math.floor(line / 10)}(` })
    .waitFor();
  await page.keyboard.press("End");
  await page.keyboard.type(" zq");
  await sleep(REST_MS);
  const times: number[] = [];
  for (const [index, key] of [...TYPED].entries()) {
    times.push(await timeUntilShown(page, editor, `zq${TYPED.slice(0, index + 1)}`, () => page.keyboard.press(key)));
    await sleep(KEY_GAP_MS);
  }
  await page.keyboard.press("Escape");
  return times;
}

async function measure(editor: Editor): Promise<Times> {
  const names = Array.from({ length: FILES }, (_, index) => `long${index}`);
  const world = await World.create({
    "short.rs": source("short", 100),
    ...Object.fromEntries(names.map((name) => [`${name}.rs`, source(name, LINES)])),
  });
  const browser = await chromium.launch({ ...launchOptions, executablePath: await installChromium() });
  try {
    world.commit();
    await settle();
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await editor.start(world, page);
    async function open(name: string): Promise<number> {
      const row = page.getByRole("treeitem", { name: `${name}.rs` });
      await row.hover();
      await sleep(REST_MS);
      return timeUntilShown(page, editor, `${name}_0(`, async () => {
        await page.mouse.down();
        await page.mouse.up();
      });
    }

    // The first file also loads the editor's code and the grammar.
    await open("short");
    const opening: number[] = [];
    for (const name of names) opening.push(await open(name));
    const name = names.at(-1) ?? "";
    await page.locator(editor.lines).click({ position: { x: 200, y: 60 } });
    const atStart = await type(page, editor, 13, name);
    const inMiddle = await type(page, editor, LINES / 2 + 3, name);
    await page.keyboard.press("Control+s");
    const typedTwice = (): boolean => world.read(`${name}.rs`)?.split(`zq${TYPED}`).length === 3;
    for (let wait = 0; wait < 100 && !typedTwice(); wait++) await sleep(200);
    assert(typedTwice(), "what was typed was not saved");
    return { opening, atStart, inMiddle };
  } finally {
    await browser.close();
    await world.dispose();
  }
}

export async function editor(): Promise<Figure[]> {
  const peer = (await installCodeServer()) ? await measure(CODE_SERVER) : null;
  const own = await measure(BELAY);
  const figure = (work: string, part: keyof Times): Figure => ({
    work,
    samples: own[part],
    unit: "ms",
    against: { name: "code-server", samples: peer?.[part] ?? [] },
    target: { atMost: 1 },
  });
  return [
    figure("Opening a file of 100,000 lines, from the click to its text", "opening"),
    figure("A keystroke near its start, to the frame that shows it", "atStart"),
    figure("A keystroke in its middle", "inMiddle"),
  ];
}
