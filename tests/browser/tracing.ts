import type { Page } from "@playwright/test";
import { expect, read, type Step, together, type World } from "../support";
import { chat } from "./chatting";
import { button } from "./reviewing";

export const trajectory = (page: Page) => page.getByRole("region", { name: "Trajectory", exact: true });
export const stepList = (page: Page) => trajectory(page).getByRole("listbox", { name: "Steps" });
export const steps = (page: Page) => stepList(page).getByRole("option");
export const stepNamed = (page: Page, text: string | RegExp) => steps(page).filter({ hasText: text });
export const chosenStep = (page: Page) => stepList(page).getByRole("option", { selected: true });
export const detail = (page: Page) => trajectory(page).getByRole("region", { name: "Step", exact: true });
export const scrubber = (page: Page) => trajectory(page).getByRole("slider", { name: "Replay" });
/** A kind of step, a part of the detail, or a speed. */
export const segment = (page: Page, name: string) => trajectory(page).getByRole("radio", { name, exact: true });

/** The text that the detail marks as sought. */
export const marked = (page: Page): Promise<string[]> =>
  page.evaluate(() => [...CSS.highlights.values()].flatMap((all) => [...all].map(String)));

export async function showTrajectory(page: Page): Promise<void> {
  await button(chat(page), "Trajectory").click();
  await expect(stepList(page)).toBeFocused();
}

/** For a session that was there before the window opened. */
export async function showTrajectoryOf(page: Page, title: string): Promise<void> {
  await page.getByRole("button", { name: /^Sessions/ }).click();
  await page.getByRole("listbox", { name: "Sessions" }).getByRole("option", { name: title }).click();
  await showTrajectory(page);
}

/** Records a session in which each round has a prompt, that many reads of different files, and a reply. */
export async function recordReads(world: World, rounds: number, reads: number): Promise<string> {
  // A compaction would take a reply from the script.
  world.environment.BELAY_CONTEXT_WINDOW = "10000000";
  const paths = Array.from({ length: reads }, (_, index) => `parts/part${index}.ts`);
  world.write(Object.fromEntries(paths.map((path, index) => [path, `export const part = ${index};\n`])));
  const replies: Step[] = [];
  for (let first = 0; first < reads; first += 50) replies.push(together(...paths.slice(first, first + 50).map(read)));
  let session = "";
  for (let round = 1; round <= rounds; round++) {
    ({ session } = await world.round(replies, { prompt: `Read them, time ${round}`, session }));
  }
  return session;
}
