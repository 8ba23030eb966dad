import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname } from "node:path";
import { test as base, expect } from "../support";
import { desktopProgram } from "../support/paths";
import { listeningPorts, nameOf, processesOf, variableOf } from "../support/proc";
import type { World } from "../support/world";

export const ENTER = "\uE007";
export const ESCAPE = "\uE00C";
export const END = "\uE010";
export const SHIFT = "\uE008";
export const CONTROL = "\uE009";
const ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";
const PATIENCE = { timeout: 60_000, intervals: [100, 250] };

/** The real `belay-desktop` on a display of its own, driven through WebKit's WebDriver. Elements are named by XPath. */
export class DesktopWindow {
  /** What the display, the driver and the program have printed. */
  log = "";
  private session = "";
  private port = 0;
  /** The process group that holds all three. */
  private group = 0;

  constructor(
    private readonly world: World,
    private readonly needs = { screenshots: true },
  ) {}

  async open(): Promise<void> {
    const { world } = this;
    const options = { binary: desktopProgram(), args: [world.workspace] };
    this.port = await freePort();
    const display = ["--auto-servernum", "--server-args=-screen 0 1600x1000x24"];
    const driver = spawn("xvfb-run", [...display, "WebKitWebDriver", `--port=${this.port}`], {
      cwd: world.folder,
      env: {
        ...world.environment,
        TAURI_WEBVIEW_AUTOMATION: "true",
        NO_AT_BRIDGE: "1",
        // Unless one is named for the run, the page is the one that the program holds.
        BELAY_UI_DIR: process.env.BELAY_UI_DIR,
        // Belay turns this renderer off where there is no GPU, and without it the driver never answers for a screenshot.
        WEBKIT_DISABLE_DMABUF_RENDERER: this.needs.screenshots ? "0" : undefined,
      },
      detached: true,
    });
    for (const stream of [driver.stdout, driver.stderr]) {
      stream.on("data", (chunk) => {
        this.log += chunk;
      });
    }
    await once(driver, "spawn");
    this.group = Number(driver.pid);

    await expect.poll(() => listeningPorts(processesOf(this.group)), PATIENCE).toContain(this.port);
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": options } };
    const { sessionId } = await this.send<{ sessionId: string }>("POST", "", { capabilities });
    this.session = `/${sessionId}`;
  }

  async close(): Promise<void> {
    const isRunning = (): boolean => this.group !== 0 && processesOf(this.group).length > 0;
    if (isRunning()) process.kill(-this.group, "SIGTERM");
    await expect.poll(isRunning, PATIENCE).toBe(false);
    this.session = "";
  }

  get isOpen(): boolean {
    return this.session !== "";
  }

  /** For another program on the same display. */
  get environment(): NodeJS.ProcessEnv {
    const display = (name: string) =>
      processesOf(this.group)
        .map((pid) => variableOf(pid, name))
        .findLast(Boolean);
    return { ...this.world.environment, DISPLAY: display("DISPLAY"), XAUTHORITY: display("XAUTHORITY") };
  }

  /** Starts the program once more on the same display, and gives its exit code. */
  async launchAgain(...args: string[]): Promise<number | null> {
    const env = this.environment;
    const second = spawn(desktopProgram(), args, { cwd: this.world.folder, env, stdio: "ignore" });
    this.world.onDispose(() => second.kill());
    return (await once(second, "exit"))[0];
  }

  async reload(): Promise<void> {
    await this.send("POST", "/refresh", {});
  }

  async goTo(url: string): Promise<void> {
    await this.send("POST", "/url", { url });
  }

  evaluate<Value>(expression: string): Promise<Value> {
    return this.send("POST", "/execute/sync", { script: `return ${expression}`, args: [] });
  }

  /** Of the page. */
  size(): Promise<[number, number]> {
    return this.evaluate("[innerWidth, innerHeight]");
  }

  /** The processes of `belay-desktop` and of its backend. */
  get programs(): { window: number[]; backend: number[] } {
    const named = (name: string) => processesOf(this.group).filter((pid) => nameOf(pid) === name);
    return { window: named("belay-desktop"), backend: named("belay") };
  }

  /** The ports that the window listens on, apart from the two through which it is driven. */
  ownPorts(): number[] {
    const pids = processesOf(this.group);
    const inspectors = pids.map((pid) => Number(variableOf(pid, "WEBKIT_INSPECTOR_SERVER")?.split(":").at(-1)));
    return listeningPorts(pids).filter((port) => port !== this.port && !inspectors.includes(port));
  }

  click(xpath: string): Promise<void> {
    return this.retry(async () => {
      await this.send("POST", `${await this.find(`${xpath}[not(@disabled or @aria-disabled="true")]`)}/click`, {});
    });
  }

  type(xpath: string, text: string): Promise<void> {
    return this.retry(async () => {
      await this.send("POST", `${await this.find(xpath)}/value`, { text });
    });
  }

  /** Types where the focus is, with the modifiers held. */
  async press(text: string, ...modifiers: string[]): Promise<void> {
    const down = (value: string) => ({ type: "keyDown", value });
    const up = (value: string) => ({ type: "keyUp", value });
    const actions = [...modifiers.map(down), ...[...text].flatMap((key) => [down(key), up(key)]), ...modifiers.map(up)];
    await this.send("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** Waits until the element shows the text. WebDriver's own `text` would leave out some text that is in sight. */
  shows(xpath: string, text: string): Promise<void> {
    return this.retry(async () =>
      expect(await this.send("GET", `${await this.find(xpath)}/property/innerText`)).toContain(text),
    );
  }

  async saveScreenshot(path: string): Promise<void> {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await this.send<string>("GET", "/screenshot"), "base64");
  }

  private retry(action: () => Promise<void>): Promise<void> {
    return expect(action).toPass(PATIENCE);
  }

  private async find(xpath: string): Promise<string> {
    const element = await this.send<Record<string, string>>("POST", "/element", { using: "xpath", value: xpath });
    return `/element/${element[ELEMENT_KEY]}`;
  }

  private async send<Value>(method: string, path: string, parameters?: object): Promise<Value> {
    const body = parameters && JSON.stringify(parameters);
    const response = await fetch(`http://127.0.0.1:${this.port}/session${this.session}${path}`, { method, body });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path} ${body ?? ""}: ${value.error}. ${value.message}`);
    return value;
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export const test = base.extend<{ window: DesktopWindow }>({
  window: async ({ world }, use, info) => {
    const window = new DesktopWindow(world);
    await use(window);
    try {
      if (info.status !== info.expectedStatus) {
        console.error(window.log);
        if (window.isOpen) await window.saveScreenshot(info.outputPath("failure.png"));
      }
    } finally {
      await window.close();
    }
  },
});
