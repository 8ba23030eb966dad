import type { Locator, Page } from "@playwright/test";
import { test as base, expect, type Files, type Server, type Step, say } from "../support";

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
export const card = (page: Page, round = 1) => page.getByRole("group", { name: `Changes of round ${round}` });
export const changes = (page: Page) => page.getByRole("region", { name: "Changes", exact: true });
export const fileIn = (page: Page, path: string) => changes(page).getByRole("group", { name: path, exact: true });
export const hunkIn = (page: Page, path: string, number: number) =>
  fileIn(page, path).getByRole("group", { name: `Hunk ${number} of` });
export const view = (page: Page) => page.getByRole("tabpanel");
export const dialog = (page: Page) => page.getByRole("dialog");
export const toasts = (page: Page) => page.getByRole("region", { name: "Notifications" });
export const composer = (page: Page) => page.getByRole("textbox", { name: "Prompt" });

/** "line 1" to "line N", with some replaced by their number. */
export function numbered(count: number, replaced: Record<number, string> = {}): string {
  return Array.from({ length: count }, (_, index) => `${replaced[index + 1] ?? `line ${index + 1}`}\n`).join("");
}

export async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press("ControlOrMeta+Shift+P");
  await page.keyboard.type(title);
  await page.getByRole("option", { name: title }).click();
}

interface Agent {
  server: Server;
  session: string;
  /** Opens the window on these files, and runs a first round. */
  start(files: Files, ...steps: Step[]): Promise<void>;
  /** Runs a round with commands allowed, until the window shows its end. Its prompt is "Prompt N". */
  round(...steps: Step[]): Promise<void>;
}

export const test = base.extend<{ agent: Agent }>({
  agent: async ({ page, world, model, open }, use) => {
    let rounds = 0;
    const agent = {
      async start(files, ...steps) {
        agent.server = await open(files);
        await expect(composer(page)).toBeVisible();
        await agent.round(...steps);
      },
      async round(...steps) {
        const prompt = `Prompt ${++rounds}`;
        model.script(...steps, say(`Finished ${rounds}.`));
        const request = { workspace: world.workspace, session: agent.session, prompt, approvals: "allow" as const };
        agent.session = (await agent.server.call("rounds.start", request)).session;
        await expect(page.getByText(`Finished ${rounds}.`)).toBeVisible({ timeout: 120_000 });
        await expect(button(page, "Stop")).toBeHidden();
      },
    } as Agent;
    await use(agent);
  },
});
