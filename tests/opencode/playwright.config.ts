import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import cli from "../cli/playwright.config";
import { results } from "../support/paths";

export default defineConfig(cli, { outputDir: join(results, "opencode"), timeout: 300_000 });
