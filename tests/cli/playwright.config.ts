import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import { results } from "../support/paths";

// Only Playwright's runner is used here: the tests start `belay` itself.
export default defineConfig({
  outputDir: join(results, "cli"),
  workers: 2,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 60_000 },
  reporter: "list",
});
