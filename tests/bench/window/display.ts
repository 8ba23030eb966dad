import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { stopProcess } from "../../support/processes";

/** A virtual screen with a keyboard and a mouse. WebKit's driver would add its own start and memory to a window's. */
export class Display {
  /** One xdotool lasts, as starting one for each key would slow the window that is being timed. */
  private hands?: { process: ChildProcess; answers: AsyncIterator<string> };

  private constructor(
    readonly name: string,
    private readonly screen: ChildProcess,
  ) {}

  static async start(): Promise<Display> {
    const options = ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"];
    const screen = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
    const [number] = await Promise.race([once(screen.stdout, "data"), once(screen, "exit")]);
    assert(screen.exitCode === null, "Xvfb did not start.");
    return new Display(`:${String(number).trim()}`, screen);
  }

  /** Runs commands of xdotool's, and gives what they print. */
  async act(...commands: string[]): Promise<string> {
    const printed = await this.attempt(commands);
    assert(printed, `xdotool failed at: ${commands.join("; ")}`);
    return printed.join("\n");
  }

  /** The id of the window on the screen, if there is one. A search fails if any window goes away meanwhile. */
  async findWindow(): Promise<string | undefined> {
    return (await this.attempt(["search --onlyvisible --maxdepth 1 --name (Belay|Bare)$"]))?.[0];
  }

  async stop(): Promise<void> {
    if (this.hands) await stopProcess(this.hands.process);
    await stopProcess(this.screen);
  }

  private async attempt(commands: string[]): Promise<string[] | undefined> {
    if (!this.hands) {
      const env = { PATH: process.env.PATH, LANG: "C.UTF-8", DISPLAY: this.name };
      const child = spawn("xdotool", ["-"], { env, stdio: ["pipe", "pipe", "ignore"] });
      this.hands = { process: child, answers: createInterface({ input: child.stdout })[Symbol.asyncIterator]() };
    }
    // The pointer's place marks the end of the answer.
    this.hands.process.stdin?.write(`${commands.join("\n")}\ngetmouselocation\n`);
    const lines: string[] = [];
    for (let line = await this.hands.answers.next(); !line.done; line = await this.hands.answers.next()) {
      if (/^x:\d+ y:\d+ /.test(line.value)) return lines;
      lines.push(line.value);
    }
    this.hands = undefined;
    return undefined;
  }
}
