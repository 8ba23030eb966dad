import { writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type LaunchOptions, type Page } from "@playwright/test";
import type { ScriptedModel } from "./model";
import { findChromium } from "./paths";
import type { Server } from "./server";
import { type Files, World } from "./world";

export { expect };

export const launchOptions: LaunchOptions = {
  executablePath: findChromium(),
  args: [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  ],
};

interface Fixtures {
  world: World;
  model: ScriptedModel;
  /** Writes the files, starts `belay serve` and loads its page. */
  open(files?: Files, options?: { workspace?: string | null }): Promise<Server>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  world: async ({}, use) => {
    const world = await World.create();
    await use(world);
    await world.dispose();
  },
  model: ({ world }, use) => use(world.model),
  open: async ({ world, page }, use) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && message.text().includes("Content Security Policy")) {
        problems.push(message.text());
      }
    });
    await use(async (files = {}, options = {}) => {
      world.write(files);
      const server = await world.serve(options);
      await page.goto(server.link);
      return server;
    });
    expect(problems, "uncaught errors and policy violations in the page").toEqual([]);
  },
});

/** Sets the autonomy under which edits and commands wait for approval. Call it before Belay starts. */
export function askFirst(world: World): void {
  writeFileSync(join(world.belayHome, "config.toml"), '[approvals]\nautonomy = "ask"\n');
}

/** Runs axe on the page as it is, in both themes. The theme setting must be the default, "system". */
export async function expectAccessible(page: Page): Promise<void> {
  const wasDark = await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
  for (const colorScheme of wasDark ? (["light", "dark"] as const) : (["dark", "light"] as const)) {
    await showTheme(page, colorScheme);
    const { violations } = await new AxeBuilder({ page }).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
    );
    expect(found, `axe in the ${colorScheme} theme`).toEqual([]);
  }
}

/** Switches the system's theme, and waits for the colours to settle. */
export async function showTheme(page: Page, colorScheme: "dark" | "light"): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
  await page.evaluate(async () => {
    const ending = document.getAnimations().filter((one) => one.effect?.getComputedTiming().endTime !== Infinity);
    await Promise.allSettled(ending.map((animation) => animation.finished));
  });
}
