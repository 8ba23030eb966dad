import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root: string = fileURLToPath(new URL("../..", import.meta.url));
export const results: string = join(root, "tests", "results");
export const uiFolder: string = resolve(process.env.BELAY_UI_DIR ?? join(root, "ui", "dist"));

const suffix = process.platform === "win32" ? ".exe" : "";

function program(variable: string, name: string): string {
  const built = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug", name + suffix);
  const path = resolve(process.env[variable] ?? built);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run \`npm test -- build\`, or set ${variable}.`);
  return path;
}

export const cliProgram = (): string => program("BELAY_BIN", "belay");
export const desktopProgram = (): string => program("BELAY_DESKTOP_BIN", "belay-desktop");

/** Undefined leaves the choice to Playwright, which then uses its own download. */
export function chromiumProgram(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name + suffix)),
  );
  return process.env.BELAY_CHROMIUM ?? candidates.find((path) => existsSync(path));
}
