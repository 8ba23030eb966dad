import { chmodSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths";
import { runStep } from "./run";
import { installTestPackage } from "./test-packages";

interface Pin {
  name: string;
  repository: string;
  tag: string;
  assets: Record<string, { name: string }>;
  npm: { package: string; version: string; folder: string };
}

const pins: Pin[] = JSON.parse(readFileSync(join(root, "sidecars", "manifest.json"), "utf8")).sidecars;
const system = process.platform === "darwin" ? "macos" : process.platform;
const processor = process.arch === "arm64" ? "aarch64" : "x86_64";
const folder = join(root, "tests", "browser-drivers");
const modules = join(folder, "node_modules");

export const agentBrowser = pins.find(({ name }) => name === "agent-browser") as Pin;
export const agentBrowserAsset: string = agentBrowser.assets[`${system}-${processor}`]?.name ?? "";
export const agentBrowserTarball: string = join(modules, `agent-browser-${agentBrowser.npm.version}.tgz`);
export const browserDriverPrograms: string = join(modules, ".bin");

/**
 * Installs playwright-cli, and the agent-browser that the manifest pins. The latter is packed and not
 * installed, because the tests serve its tarball, and its launcher asks for a newer Node.
 */
export async function installBrowserDrivers(): Promise<void> {
  if (process.platform === "win32") return;
  await installTestPackage(folder, "browser drivers");
  const program = join(browserDriverPrograms, "agent-browser");
  if (existsSync(agentBrowserTarball) && existsSync(program)) return;

  const { npm } = agentBrowser;
  const failure = "The tests' agent-browser could not be installed: see the error above.";
  const inside = `${npm.folder}/${agentBrowserAsset}`;
  await runStep(["npm", "pack", "--loglevel=error", `${npm.package}@${npm.version}`], failure, { cwd: modules });
  await runStep(["tar", "-xzf", agentBrowserTarball, inside], failure, { cwd: modules });
  chmodSync(join(modules, inside), 0o755);
  renameSync(join(modules, inside), program);
}
