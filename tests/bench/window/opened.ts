import assert from "node:assert/strict";
import type { ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { stopProcess } from "../../support/processes";
import { until } from "../../support/waiting";
import type { World } from "../../support/world";
import { familyOf, isAlive } from "../processes";
import type { Display } from "./display";

/** Both windows' titles begin with it once their text has changed. */
const UNSAVED = "●";
/** No generated line has it. */
export const KEY = "Q";
const KEY_GAP_MS = 40;

/** A running window on the display. Only one is open at a time, as two would share their libraries' memory. */
export class OpenedWindow {
  private readonly startedAt = performance.now();
  private readonly child: ChildProcess;
  private id?: string;
  private log = "";

  constructor(
    world: World,
    private readonly display: Display,
    program: string,
  ) {
    Object.assign(world.environment, { DISPLAY: display.name, NO_AT_BRIDGE: "1" });
    this.child = world.spawn(program, [world.workspace]);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.on("data", (chunk) => {
        this.log += chunk;
      });
    }
  }

  get processes(): number[] {
    return familyOf(Number(this.child.pid));
  }

  /** Repeats xdotool's commands until the title fits. */
  async untilTitle(
    what: string,
    fits: (title: string) => boolean,
    commands: (turn: number) => string[] = () => [],
    everyMs = KEY_GAP_MS,
  ): Promise<void> {
    const { display } = this;
    let turn = 0;
    const isDone = async (): Promise<boolean> => {
      assert(isAlive(Number(this.child.pid)), `The window ended:\n${this.log}`);
      if (!this.id) {
        this.id = await display.findWindow();
        if (!this.id) return false;
        // There is no window manager to do it.
        await display.act(`windowfocus ${this.id}`);
      }
      if (fits(await display.act(`getwindowname ${this.id}`))) return true;
      await display.act(...commands(turn++));
      return false;
    };
    await until(what, isDone, everyMs);
  }

  /** Clicks and types as an impatient user would. It gives the time from the start until a key changed the text. */
  async timeUntilTyped(): Promise<number> {
    // Both places are inside both editors. Clicks in one place would select a word, and then a line.
    const impatience = (turn: number) => [
      `mousemove ${turn % 2 ? 500 : 600} 200`,
      "mousedown 1",
      "mouseup 1",
      `key --delay 0 ${KEY}`,
    ];
    await this.untilTitle("a key to reach the editor", (title) => title.startsWith(UNSAVED), impatience);
    return performance.now() - this.startedAt;
  }

  /** This and `save` are for Belay's window alone. */
  async openFile(name: string): Promise<void> {
    await this.untilTitle("the project to open", (title) => title.endsWith(" — Belay"));
    // Nothing that shows from outside tells when Spotlight has loaded, or has found the file.
    const finding = ["key Escape", "key ctrl+p", "sleep 2", `type ${name}`, "sleep 2", "key Return"];
    await this.untilTitle(
      `${name} to open`,
      (title) => title.startsWith(name),
      () => finding,
      2000,
    );
  }

  async save(): Promise<void> {
    await this.untilTitle(
      "the file to be saved",
      (title) => !title.startsWith(UNSAVED),
      () => ["key ctrl+s"],
      500,
    );
  }

  async close(): Promise<void> {
    const { processes } = this;
    // Belay stores its tabs a moment after they change.
    await sleep(1000);
    await stopProcess(this.child);
    await until("the web view to end", () => !processes.some(isAlive));
  }
}
