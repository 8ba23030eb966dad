// Runs `scripts/TASK.ts`. A fresh clone has no packages, so this file uses nothing but Node.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("..", import.meta.url);

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  const file = new URL(lockFile, root);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

/**
 * npm writes its own list into `node_modules` last, so an interrupted install counts as none.
 * @returns {boolean}
 */
function packagesAreCurrent() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) =>
      path === "" || (installed[path] ? installed[path].version === version : optional),
  );
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Belay needs Node 20.19 or later, and this is ${process.version}. Get it from https://nodejs.org.`);
  process.exit(1);
}

if (!packagesAreCurrent()) {
  console.error("==> Installing the npm packages");
  const install = "npm ci --include=dev --no-audit --no-fund --loglevel=error";
  if (spawnSync(install, { cwd: root, shell: true, stdio: ["ignore", 2, 2] }).status !== 0) {
    console.error("The npm packages could not be installed. Mend the error above, and run this again.");
    process.exit(1);
  }
}

(await import("tsx/esm/api")).register();
const { runTask } = await import("./lib/task");
await runTask(process.argv[2] ?? "", process.argv.slice(3));
