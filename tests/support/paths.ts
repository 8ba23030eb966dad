import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { builtProgram, uiBuild } from "../../scripts/lib/paths";

export { findChromium, results, root } from "../../scripts/lib/paths";

export const uiFolder: string = resolve(process.env.BELAY_UI_DIR ?? uiBuild);

function program(variable: string, name: "belay" | "belay-desktop"): string {
  const path = resolve(process.env[variable] ?? builtProgram("debug", name));
  if (!existsSync(path)) throw new Error(`${path} is missing. Run \`npm test -- build\`, or set ${variable}.`);
  return path;
}

export const cliProgram = (): string => program("BELAY_BIN", "belay");
export const desktopProgram = (): string => program("BELAY_DESKTOP_BIN", "belay-desktop");
