import { setTimeout as sleep } from "node:timers/promises";
import { CONTROL, DesktopWindow, END, ENTER, ESCAPE } from "../../desktop/window";
import { until } from "../../support/waiting";
import { World } from "../../support/world";
import { counted, type Figure } from "../figures";
import { BELAY_LINES, REST_MS, restAfterKey, rustSource, startStopwatch, TYPED } from "../keystrokes";
import type { Amounts } from "../measure";

const SHORT = 1000;
const TURNS = 3;
const TEXT = '//*[contains(@class, "cm-content")]';

/** In the desktop's own web view, where no peer runs. A long and a short file take turns. */
export async function typing(_small: World, { lines }: Amounts): Promise<Figure[]> {
  const work = `A keystroke in the desktop window, in the middle of ${counted(lines)} lines`;
  if (process.platform !== "linux") return [{ work, samples: [], unit: "ms" }];
  const world = await World.create({ "long.rs": rustSource("long", lines), "short.rs": rustSource("short", SHORT) });
  const window = new DesktopWindow(world, { screenshots: false });
  try {
    world.commit();
    await window.open();
    const [samples, short]: [number[], number[]] = [[], []];
    for (let turn = 0; turn < TURNS; turn++) {
      samples.push(...(await type(world, window, "long", Math.floor(lines / 20) + turn)));
      short.push(...(await type(world, window, "short", SHORT / 20 + turn)));
    }
    return [{ work, samples, unit: "ms", against: { name: `${counted(SHORT)} lines`, samples: short } }];
  } finally {
    await window.close();
    await world.dispose();
  }
}

/** In the body of the function with this number. */
async function type(world: World, window: DesktopWindow, name: string, item: number): Promise<number[]> {
  await window.click(`//*[@role="treeitem"][contains(., "${name}.rs")]`);
  await window.shows(TEXT, `${name}_`);
  await window.press("g", CONTROL);
  await sleep(1000);
  await window.press(String(item * 10 + 3));
  await sleep(500);
  await window.press(ENTER);
  await window.shows(TEXT, `${name}_${item}(`);
  const mark = ` zq${item}`;
  await window.press(END + mark);
  await sleep(REST_MS);
  const times: number[] = [];
  for (const [index, key] of [...TYPED].entries()) {
    const wanted = JSON.stringify([BELAY_LINES, mark + TYPED.slice(0, index + 1)]);
    await window.evaluate(`void (window.stopwatch = (${startStopwatch})(${wanted}))`);
    await window.press(key);
    times.push(await window.evaluate("stopwatch.time"));
    await restAfterKey(index);
  }
  await window.press(ESCAPE);
  await window.press("s", CONTROL);
  await until("what was typed to be saved", () => world.read(`${name}.rs`)?.includes(mark + TYPED) === true, 200);
  return times;
}
