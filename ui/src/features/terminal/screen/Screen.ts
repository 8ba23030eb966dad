import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { SearchAddon } from "@xterm/addon-search";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type ITerminalOptions, Terminal } from "@xterm/xterm";
import { openLink } from "../../../api";
import { formatBytes } from "../../../kit/format";
import { formatKeys, isMac } from "../../../kit/keys";
import { showError } from "../../../kit/toast";
import { type FileLink, type LinkContext, linkFinder } from "./fileLinks";
import { FONT_SIZE, LINE_HEIGHT } from "./metrics";
import { onThemeChange, screenTheme, token } from "./theme";

/** xterm.js lets the page breathe between writes, and never within one. */
const SLICE_BYTES = 16 * 1024;
const SMALLEST_ROOM = 20;

/** A screen measures its cells once, so the font has to be there first. */
export async function loadScreenFont(): Promise<void> {
  const load = (weight: string) => document.fonts.load(`${weight} ${FONT_SIZE}px ${token("font-mono")}`);
  await Promise.allSettled(["normal", "bold"].map(load));
}

/** An xterm.js screen that fills its parent, follows the theme, and links the files and addresses on it. */
export class Screen {
  readonly terminal: Terminal;
  readonly search = new SearchAddon();
  private readonly fitter = new FitAddon();
  private readonly resizes = new ResizeObserver(() => this.fit());
  private readonly unsubscribe: () => void;

  constructor(
    private readonly parent: HTMLElement,
    options: ITerminalOptions,
    private readonly links: LinkContext,
  ) {
    const webLinks = this.linkHandler((address) => openLink(address).catch(showError));
    const terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: token("font-mono"),
      fontSize: FONT_SIZE,
      lineHeight: LINE_HEIGHT,
      scrollback: 10_000,
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      theme: screenTheme(),
      linkHandler: webLinks,
      ...options,
    });
    this.terminal = terminal;
    for (const addon of [this.fitter, this.search, new Unicode11Addon()]) terminal.loadAddon(addon);
    terminal.unicode.activeVersion = "11";
    terminal.loadAddon(new WebLinksAddon(webLinks.activate, webLinks));
    terminal.registerLinkProvider({
      provideLinks: async (row, provide) => {
        const found = await linkFinder(links, terminal.buffer.active)(row - 1);
        provide(
          found.map((link) => ({ range: link.range, text: link.path, ...this.linkHandler(() => this.open(link)) })),
        );
      },
    });
    terminal.open(parent);
    this.fit();
    this.resizes.observe(parent);
    this.unsubscribe = onThemeChange(() => {
      terminal.options.theme = screenTheme();
    });
  }

  /** A program such as vim has the whole screen. */
  get takenOver(): boolean {
    return this.terminal.buffer.active.type === "alternate";
  }

  /** Settles once the bytes are on the screen. */
  write(bytes: Uint8Array, skipped: number): Promise<void> {
    // The gap may have cut an escape sequence, which CAN abandons.
    if (skipped > 0) this.terminal.write("\x18\x1b[0m");
    if (skipped > 0 && !this.takenOver) {
      this.terminal.write(`\r\n\x1b[90m[${formatBytes(skipped)} of output is not shown]\x1b[0m\r\n`);
    }
    for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
      this.terminal.write(bytes.subarray(start, start + SLICE_BYTES));
    }
    return new Promise((resolve) => this.terminal.write("", resolve));
  }

  async copy(): Promise<void> {
    if (this.terminal.hasSelection()) await navigator.clipboard.writeText(this.terminal.getSelection());
  }

  /** Opens the lowest file in sight, and one with a line before any other. False when there is none. */
  async openLastFile(): Promise<boolean> {
    const buffer = this.terminal.buffer.active;
    const find = linkFinder(this.links, buffer);
    const found: FileLink[] = [];
    for (let row = buffer.viewportY + this.terminal.rows - 1; row >= buffer.viewportY; row--) {
      found.push(...(await find(row)).reverse());
    }
    const link = found.find(({ line }) => line !== undefined) ?? found[0];
    if (link) this.open(link);
    return link !== undefined;
  }

  dispose(): void {
    this.unsubscribe();
    this.resizes.disconnect();
    this.terminal.dispose();
  }

  private open({ path, line, column }: FileLink): void {
    this.links.openFile(path, line, column);
  }

  /** A plain click selects, and one with Ctrl or Command follows. The tip shows where it really leads. */
  private linkHandler(follow: (target: string) => unknown) {
    return {
      activate: (event: MouseEvent, target: string): void => {
        if (isMac ? event.metaKey : event.ctrlKey) follow(target);
      },
      hover: (_: MouseEvent, target: string): void => {
        this.parent.title = `Open ${target} (${formatKeys("Mod")}+click)`;
      },
      leave: (): void => this.parent.removeAttribute("title"),
    };
  }

  /** A collapsed panel has no room, and its programs keep the size that they had. */
  private fit(): void {
    if (Math.min(this.parent.clientWidth, this.parent.clientHeight) >= SMALLEST_ROOM) this.fitter.fit();
  }
}
