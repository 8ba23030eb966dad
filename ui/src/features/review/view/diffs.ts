import { call, type Notice, onNotice, toWireError, type WireError } from "../../../api";
import { createDocument, type DiffDocument, parserFor } from "../../../kit/diff/document";
import { affects, type ReviewScope, selectionOf } from "../scope";

export interface LoadedDiff {
  document?: DiffDocument;
  error?: WireError;
}

const mostRequests = 4;

/**
 * Loads the diffs of the files near the viewport. One that has gone stale stays on show until its
 * successor arrives, so that the list never jumps.
 */
export class Diffs {
  private loaded: ReadonlyMap<string, LoadedDiff> = new Map();
  private readonly fresh = new Set<string>();
  private readonly loading = new Set<string>();
  private near: readonly string[] = [];
  private ignoreWhitespace = false;
  private listener: (() => void) | null = null;

  constructor(private readonly scope: ReviewScope) {}

  readonly read = (): ReadonlyMap<string, LoadedDiff> => this.loaded;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listener = listener;
    const unsubscribe = onNotice((notice) => this.notice(notice));
    this.loadNear();
    return () => {
      this.listener = null;
      unsubscribe();
    };
  };

  want(near: readonly string[], ignoreWhitespace: boolean): void {
    if (ignoreWhitespace !== this.ignoreWhitespace) this.fresh.clear();
    this.ignoreWhitespace = ignoreWhitespace;
    this.near = near;
    this.loadNear();
  }

  readonly retry = (path: string): void => {
    this.fresh.delete(path);
    this.loadNear();
  };

  private notice(notice: Notice): void {
    const anything = notice.type === "lagged" || notice.type === "jobs_changed";
    if (!anything && !(notice.type === "event" && affects(notice.event, this.scope))) return;
    const named = notice.type === "event" && notice.event.type === "reviewed" ? notice.event.paths : [];
    if (named.length === 0) this.fresh.clear();
    for (const path of named) this.fresh.delete(path);
    this.loadNear();
  }

  private loadNear(): void {
    for (const path of this.near) {
      if (!this.listener || this.loading.size >= mostRequests) return;
      if (!this.fresh.has(path) && !this.loading.has(path)) void this.load(path);
    }
  }

  private async load(path: string): Promise<void> {
    this.fresh.add(path);
    this.loading.add(path);
    let result: LoadedDiff;
    try {
      const request = { ...selectionOf(this.scope), path, ignore_whitespace: this.ignoreWhitespace };
      // Waiting for the language too means that the lines are first drawn in colour.
      const [diff, parser] = await Promise.all([call("review.diff", request), parserFor(path)]);
      result = { document: createDocument(diff, parser, this.loaded.get(path)?.document) };
    } catch (thrown) {
      result = { error: toWireError(thrown) };
    }
    this.loading.delete(path);
    // A file that has just left the scope is not found, and the list is about to drop it.
    const leaving = result.error?.code === "not_found" && this.loaded.get(path)?.document !== undefined;
    if (!leaving) this.loaded = new Map(this.loaded).set(path, result);
    this.listener?.();
    this.loadNear();
  }
}
