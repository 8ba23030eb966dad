import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Command, runStep } from "./run";
import { announce } from "./task";

/** Installs the locked dependencies of a package that `npm start` can do without. */
export async function installDependencies(folder: string, contents: string): Promise<void> {
  const wanted = readFileSync(join(folder, "package-lock.json"), "utf8");
  // Written last, so that an interrupted install counts as none.
  const installed = join(folder, "node_modules", ".installed");
  if (existsSync(installed) && readFileSync(installed, "utf8") === wanted) return;

  announce(`Installing ${contents}`);
  const npm: Command = process.platform === "win32" ? ["cmd", "/c", "npm"] : ["npm"];
  await runStep(
    [...npm, "ci", "--no-audit", "--no-fund", "--loglevel=error"],
    `Installing ${contents} failed: see the error above.`,
    { cwd: folder },
  );
  writeFileSync(installed, wanted);
}
