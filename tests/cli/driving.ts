import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { browserDriverPrograms } from "../../scripts/lib/browser-drivers";
import type { Gate, ToolStatus } from "../../ui/src/api/generated";
import { call, expect, launchOptions, type Step, type World } from "../support";
import { installProgram, isAlive } from "./commands";
import { json } from "./running";

export const AGENT_BROWSER = "control_browser_with_agent_browser";
export const PLAYWRIGHT = "control_browser_with_playwright";

export const browse = (command: string): Step => call(AGENT_BROWSER, { command });
export const drive = (command: string): Step => call(PLAYWRIGHT, { command });

/** Undefined for a tool that is not listed. */
export async function gateOf(world: World, tool: string, ...args: string[]): Promise<Gate | null | undefined> {
  const tools: ToolStatus[] = await json(world, "tools", ...args);
  return tools.find(({ name }) => name === tool)?.gate;
}

/** Puts the real agent-browser and playwright-cli on the PATH, with a Chromium that reaches loopback alone. */
export function useRealBrowser(world: World, provider: "agent-browser" | "playwright", more = ""): void {
  if (!existsSync(join(browserDriverPrograms, "agent-browser"))) throw new Error("Run `npm test -- cli` once.");
  world.environment.PATH = [browserDriverPrograms, dirname(process.execPath), world.environment.PATH].join(delimiter);
  const { executablePath, args = [] } = launchOptions;
  const quoted = [executablePath, '"$@"', ...args].map((word) => (word === '"$@"' ? word : `'${word}'`));
  installProgram(world, "offline-chromium", `${notePids(world, "$$ $PPID")}\nexec ${quoted.join(" ")}`);
  const executable = join(world.folder, "programs", "offline-chromium");
  world.configure({ "config.toml": `[browser]\nprovider = "${provider}"\nexecutable = "${executable}"\n${more}` });
}

/** A shell line that adds to the processes that `expectAllEnded` waits for. */
export const notePids = (world: World, pids: string): string => `echo ${pids} >> '${join(world.folder, "pids")}'`;

export const notedPids = (world: World): number[] => (world.read("../pids")?.match(/\d+/g) ?? []).map(Number);

export async function expectAllEnded(world: World): Promise<void> {
  expect(notedPids(world)).not.toEqual([]);
  await expect.poll(() => notedPids(world).filter(isAlive)).toEqual([]);
}
