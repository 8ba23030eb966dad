import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { stopProcess } from "../../support/processes";

/** Inside both windows' editors. With no window manager, keys go to the window under the pointer. */
const POINTER = "600 400";

/** A virtual screen with a keyboard. WebKit's driver would add its own start and memory to a window's. */
export class Display {
  private readonly answers: AsyncIterator<string>;

  private constructor(
    readonly name: string,
    private readonly screen: ChildProcessWithoutNullStreams,
    /** It lasts, as starting one for each key would slow the window that is being timed. */
    private readonly hands: ChildProcessWithoutNullStreams,
  ) {
    this.answers = createInterface({ input: hands.stdout })[Symbol.asyncIterator]();
  }

  static async start(): Promise<Display> {
    const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]);
    screen.stderr.resume();
    const [number] = await Promise.race([once(screen.stdout, "data"), once(screen, "exit")]);
    assert(screen.exitCode === null, "Xvfb did not start.");
    const name = `:${String(number).trim()}`;
    const env = { PATH: process.env.PATH, LANG: "C.UTF-8", DISPLAY: name };
    execFileSync("xdotool", ["mousemove", ...POINTER.split(" ")], { env });
    return new Display(name, screen, spawn("xdotool", ["-"], { env }));
  }

  /** Runs commands of xdotool's, and then gives the title of the window under the pointer. */
  async act(...commands: string[]): Promise<string> {
    const place = await this.ask([...commands, "getmouselocation"].join("\n"));
    return this.ask(`getwindowname ${place.split("window:")[1]}`);
  }

  private async ask(lines: string): Promise<string> {
    this.hands.stdin.write(`${lines}\n`);
    const { done, value } = await this.answers.next();
    assert(!done, "xdotool has ended.");
    return value;
  }

  async stop(): Promise<void> {
    await stopProcess(this.hands);
    await stopProcess(this.screen);
  }
}
