import { setTimeout as sleep } from "node:timers/promises";
import { contentOf, lines, pathOf } from "../../../tests/bench/tree";
import { Display } from "../../../tests/bench/window/display";
import { OpenedWindow } from "../../../tests/bench/window/opened";
import { withoutServers } from "../../../tests/support/language-servers";
import { edit, read, say, shell } from "../../../tests/support/model";
import { World } from "../../../tests/support/world";
import { Problem } from "../task";
import type { Callgrind } from "./callgrind";
import type { Trace } from "./order";

/** Enough for the ways in which a large tree is scanned. */
const FILES = 6000;
const FILE = "main.ts";
/** Until pooled threads have retired. */
const REST_MS = 15_000;

export async function traceUses(callgrind: Callgrind): Promise<Trace[]> {
  const display = await Display.start();
  let world: World | undefined;
  try {
    world = await World.create({ [FILE]: lines(0, 100).join(""), "a.txt": "old\n" });
    return await useBelay(callgrind, world, display);
  } finally {
    await Promise.all([world?.dispose(), display.stop()]);
  }
}

/** What nearly every day has: the window opened again, a search, a round, and a project's first opening. */
async function useBelay(callgrind: Callgrind, world: World, display: Display): Promise<Trace[]> {
  async function inWindow(use: (window: OpenedWindow) => Promise<void>): Promise<Trace> {
    const window = new OpenedWindow(world, display, callgrind.desktop);
    await use(window);
    await window.close();
    return callgrind.takeTrace();
  }

  async function inTerminal(...args: string[]): Promise<Trace> {
    const { status, stderr } = await world.run("timeout", ["--signal=KILL", "300", callgrind.cli, ...args]);
    if (status !== 0) throw new Problem(`\`belay ${args[0]}\` failed under callgrind: ${stderr}`);
    return callgrind.takeTrace();
  }

  for (let file = 0; file < FILES; file++) world.write({ [pathOf(file)]: contentOf(file) });
  world.commit();
  withoutServers(world, "typescript");
  const firstOpening = await inWindow((window) => window.openFile(FILE));
  world.model.script(
    read("a.txt"),
    edit("a.txt", "old", "new"),
    shell("cat a.txt"),
    shell("cp a.txt b.txt"),
    say("Done."),
  );
  const round = await inTerminal("run", "Make the change", "--approvals", "allow");
  const search = await inTerminal("search", "a.txt");
  const reopening = await inWindow(async (window) => {
    await window.timeUntilTyped();
    await window.timeUntilWhole();
    await window.save();
    await sleep(REST_MS);
  });
  return [reopening, search, round, firstOpening];
}
