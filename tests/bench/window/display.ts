import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stopProcess } from "../../support/processes";

const WIDTH = 1600;
const PIXEL_BYTES = 4;
/** A part of the screen that has text in both windows' editors, and is plain until then. The pointer rests on it. */
const PATCH = { left: 420, top: 150, width: 80, height: 100 };
/** The first rows of Belay's Explorer, which are the last part of its window to be drawn. */
const FILE_NAMES = { left: 70, top: 74, width: 80, height: 70 };

/** A virtual screen with a keyboard and a mouse. WebKit's driver would add its own start and memory to a window's. */
export class Display {
  /** One xdotool lasts, as starting one for each key would slow the window that is being timed. */
  private hands?: { process: ChildProcess; answers: AsyncIterator<string> };

  private constructor(
    readonly name: string,
    private readonly screen: ChildProcess,
    /** Xvfb keeps its pixels in a file here. */
    private readonly folder: string,
  ) {}

  static async start(): Promise<Display> {
    const folder = mkdtempSync(join(tmpdir(), "belay-screen-"));
    const options = [
      "-displayfd",
      "1",
      "-screen",
      "0",
      `${WIDTH}x1000x24`,
      "-fbdir",
      folder,
      "-nolisten",
      "tcp",
      "-noreset",
      "-nocursor",
    ];
    const screen = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
    const [number] = await Promise.race([once(screen.stdout, "data"), once(screen, "exit")]);
    const display = new Display(`:${String(number).trim()}`, screen, folder);
    try {
      assert(screen.exitCode === null, "Xvfb did not start.");
      await display.act(`mousemove ${PATCH.left} ${PATCH.top}`);
      return display;
    } catch (error) {
      await display.stop();
      throw error;
    }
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

  showsText(): boolean {
    return this.edgesIn(PATCH) > 500;
  }

  showsFileNames(): boolean {
    return this.edgesIn(FILE_NAMES) > 200;
  }

  /** Letters make hundreds, and a border or two cannot. */
  private edgesIn(patch: typeof PATCH): number {
    const file = openSync(join(this.folder, "Xvfb_screen0"), "r");
    const header = Buffer.alloc(80);
    const rows = Buffer.alloc(patch.height * WIDTH * PIXEL_BYTES);
    readSync(file, header);
    // In the XWD format, the pixels follow the header and a table of colours.
    const start = header.readUInt32BE(0) + 12 * header.readUInt32BE(76);
    readSync(file, rows, 0, rows.length, start + patch.top * WIDTH * PIXEL_BYTES);
    closeSync(file);
    const green = (x: number, y: number): number => rows.readUInt8((y * WIDTH + x) * PIXEL_BYTES + 1);
    let edges = 0;
    for (let y = 0; y < patch.height; y++) {
      for (let x = patch.left; x < patch.left + patch.width; x++)
        if (Math.abs(green(x, y) - green(x + 1, y)) > 20) edges++;
    }
    return edges;
  }

  async stop(): Promise<void> {
    if (this.hands) await stopProcess(this.hands.process);
    await stopProcess(this.screen);
    rmSync(this.folder, { recursive: true });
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
