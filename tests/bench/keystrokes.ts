import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";

export const TYPED = "thequickbrownfoxjumpsoverthelazydog";
/** For what an editor goes on doing after a file is shown, such as colouring it. */
export const REST_MS = 3000;
/** What holds the lines in sight. */
export const BELAY_LINES = ".cm-content";

/** A quick typist's pace. An even one would meet each frame at the same point, and so always wait as long for it. */
export const restAfterKey = (index: number): Promise<void> => sleep(75 + ((index * 13) % 34));

/** Rust, for which neither editor starts a language server here. */
export function rustSource(name: string, lines: number): string {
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

/** Runs in the page: from the next key or click to the end of the first frame that shows the text, by the page's clock. */
export function startStopwatch([selector, wanted]: readonly [string, string]): { time: Promise<number> } {
  return {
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
  };
}

export async function timeUntilShown(
  page: Page,
  selector: string,
  text: string,
  act: () => Promise<void>,
): Promise<number> {
  const stopwatch = await page.evaluateHandle(startStopwatch, [selector, text] as const);
  await act();
  return stopwatch.evaluate(({ time }) => time);
}

/** Types `TYPED` after `mark`, which is before the cursor. */
export async function timeKeys(page: Page, selector: string, mark: string): Promise<number[]> {
  const times: number[] = [];
  for (const [index, key] of [...TYPED].entries()) {
    times.push(await timeUntilShown(page, selector, mark + TYPED.slice(0, index + 1), () => page.keyboard.press(key)));
    await restAfterKey(index);
  }
  return times;
}
