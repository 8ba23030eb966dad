import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import { results } from "../support/paths";

// Only Playwright's runner is used here: the window is driven through WebDriver.
export default defineConfig({
  outputDir: join(results, "desktop"),
  workers: 1,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: "list",
});
