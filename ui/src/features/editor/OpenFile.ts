import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, Text, type Transaction, type TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { type AtPath, call, type FileContent, type LineEnding, toWireError, type WireError } from "../../api";
import { coalesce } from "../../kit/coalesce";
import { readStored, writeStored } from "../../kit/stored";
import { showError } from "../../kit/toast";
import { mergeLines } from "./mergeLines";
import { minimalChanges } from "./minimalChanges";

const SEND_DELAY_MS = 300;

type TextContent = Extract<FileContent, { kind: "text" }>;

/** Why the path holds no text to edit. */
export type Trouble =
  { kind: "deleted" } | { kind: "unreadable"; reason: string } | { kind: "error"; error: WireError };

export interface FileSummary {
  /** There is text to show. */
  ready: boolean;
  dirty: boolean;
  /** The file on disk is no longer the one that the unsaved text started from. */
  stale: boolean;
  trouble: Trouble | null;
  format: { encoding: string; lineEnding: LineEnding } | null;
  cursor: { line: number; column: number; selected: number } | null;
}

/**
 * One file's text in the editor, its unsaved copy in Belay, and its version on disk.
 *
 * Reads, saves and sends run one at a time, so each sees what the last left. Text that Belay has not
 * been sent is never replaced, and a save names its base version unless the user chose to overwrite.
 */
export class OpenFile {
  state: EditorState | null = null;
  /** The view that shows this file now. */
  view: EditorView | null = null;

  private disk = Text.empty;
  private diskVersion = "";
  private baseVersion = "";
  /** What Belay holds as unsaved, as far as is known here. */
  private stored: { text: Text; version: string } | null = null;
  private trouble: Trouble | null = null;
  private format: FileSummary["format"] = null;
  private dirty = false;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private sendFailed = false;

  constructor(
    private readonly address: AtPath,
    readonly path: string,
    private readonly extensions: Extension,
    private readonly onChange: () => void,
  ) {}

  get summary(): FileSummary {
    const { state, dirty, trouble, format } = this;
    const stale = dirty && !trouble && this.baseVersion !== this.diskVersion;
    if (!state) return { ready: false, dirty, stale, trouble, format, cursor: null };
    const { head, from, to } = state.selection.main;
    const line = state.doc.lineAt(head);
    const cursor = { line: line.number, column: head - line.from + 1, selected: to - from };
    return { ready: true, dirty, stale, trouble, format, cursor };
  }

  /** Closing the page now would lose text. */
  get atRisk(): boolean {
    return this.dirty && this.sendFailed;
  }

  /** Every transaction comes through here, from the view or not. */
  apply(transactions: readonly Transaction[]): void {
    this.state = transactions.at(-1)?.state ?? this.state;
    this.view?.update(transactions);
    if (transactions.some((transaction) => transaction.docChanged)) this.settle();
    else if (transactions.some((transaction) => transaction.selection)) this.onChange();
  }

  dispatch(spec: TransactionSpec): void {
    if (this.state) this.apply([this.state.update(spec)]);
  }

  readonly refresh: () => void = coalesce(() => this.inTurn(() => this.read()));

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inTurn(() => this.send());
  }

  /** Flushes, and reports the first of a run of failures. */
  flushInBackground(): void {
    const reported = this.sendFailed;
    this.flush().catch((thrown: unknown) => reported || showError(thrown));
  }

  /** Gives false when the file changed on disk, and nothing was written. */
  save(overwrite = false): Promise<boolean> {
    return this.inTurn(async () => {
      if (this.trouble) await this.read();
      const text = this.state?.doc;
      const deleted = this.trouble?.kind === "deleted";
      if (!text || !(this.dirty || deleted)) return true;
      const version = overwrite || deleted ? undefined : this.baseVersion;
      try {
        const saved = await call("files.save", { ...this.address, text: text.toString(), version });
        this.disk = text;
        this.baseVersion = this.diskVersion = saved.version;
        this.stored = this.trouble = null;
        this.settle();
        return true;
      } catch (thrown) {
        if (toWireError(thrown).code !== "changed_on_disk") throw thrown;
        await this.read();
        return false;
      }
    });
  }

  /** Drops the unsaved text for what is on disk. The editor's own undo brings it back. */
  revert(): Promise<void> {
    return this.inTurn(async () => {
      await this.read();
      this.replace(this.disk, this.diskVersion);
      this.settle();
      await this.send();
    });
  }

  /** Makes the present file on disk the base, so that the next save replaces it. */
  keepMine(): void {
    this.baseVersion = this.diskVersion;
    this.settle();
  }

  /** `files.read` has no unsaved text for a path without text, so the window's own state holds it. */
  private get orphanKey(): string {
    return `editor.orphan:${this.path}`;
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private get inStep(): boolean {
    if (!this.state || !this.dirty) return this.stored === null;
    return this.stored?.version === this.baseVersion && this.stored.text.eq(this.state.doc);
  }

  private settle(): void {
    this.dirty = this.state !== null && !this.state.doc.eq(this.disk);
    if (!this.dirty) this.baseVersion = this.diskVersion;
    if (!this.inStep || this.trouble) this.timer ??= setTimeout(() => this.flushInBackground(), SEND_DELAY_MS);
    if (!this.trouble && readStored(this.orphanKey, null) !== null) writeStored(this.orphanKey, null);
    this.onChange();
  }

  private async send(): Promise<void> {
    if (!this.state) return;
    const next = this.dirty ? { text: this.state.doc, version: this.baseVersion } : null;
    if (this.trouble && this.trouble.kind !== "error") writeStored(this.orphanKey, next?.text.toString() ?? null);
    if (this.inStep) return;
    this.sendFailed = true;
    await call("files.put_buffer", { ...this.address, text: next?.text.toString(), version: next?.version });
    this.sendFailed = false;
    this.stored = next;
  }

  private async read(): Promise<void> {
    try {
      const content = await call("files.read", this.address);
      if (content.kind === "text") this.follow(content);
      else this.trouble = { kind: "unreadable", reason: content.reason };
    } catch (thrown) {
      const error = toWireError(thrown);
      this.trouble = error.code === "not_found" ? { kind: "deleted" } : { kind: "error", error };
    }
    const orphan = this.state ? null : readStored<string | null>(this.orphanKey, null);
    if (orphan !== null) {
      this.replace(toText(orphan), "");
      this.stored = { text: Text.empty, version: "" };
    }
    this.settle();
  }

  private follow({ text, version, unsaved, encoding, line_ending }: TextContent): void {
    // Unsaved text that vanished while the file stayed the same was not taken by Undo or by a save.
    const dropped = this.dirty && !unsaved && (version === this.baseVersion || this.trouble !== null);
    const mayReplace = !this.state || (this.inStep && !dropped);
    const before = { text: this.disk, version: this.diskVersion };
    this.trouble = null;
    this.format = { encoding, lineEnding: line_ending };
    this.disk = toText(text);
    this.diskVersion = version;
    const wasClean = !this.dirty;
    this.stored = unsaved && { text: toText(unsaved.text), version: unsaved.version };
    if (mayReplace) this.replace(this.stored?.text ?? this.disk, this.stored?.version ?? version);
    else if (wasClean) this.replace(this.disk, version);
    if (!wasClean && this.baseVersion === before.version && version !== before.version) this.takeIn(before.text);
  }

  /** Merges what changed on disk into the unsaved text. If they meet, the text stays stale, and the user is asked. */
  private takeIn(base: Text): void {
    const merged = this.state && mergeLines(base.toString(), this.state.doc.toString(), this.disk.toString());
    if (merged !== null) this.replace(toText(merged), this.diskVersion);
  }

  private replace(text: Text, baseVersion: string): void {
    this.baseVersion = baseVersion;
    if (!this.state) {
      // With one separator, a stray carriage return stays in its line and is saved as it was.
      this.state = EditorState.create({ doc: text, extensions: [EditorState.lineSeparator.of("\n"), this.extensions] });
    } else if (!this.state.doc.eq(text)) {
      const changes = minimalChanges(this.state.doc.toString(), text.toString());
      this.dispatch({ changes, annotations: isolateHistory.of("full"), filter: false });
    }
  }
}

function toText(text: string): Text {
  return Text.of(text.split("\n"));
}
