import { useMemo, useSyncExternalStore } from "react";
import { type ChangedFile, type Changes, call, type Notice, onNotice, toWireError, type WireError } from "../../api";
import { betweenKeys } from "../../kit/betweenKeys";
import { coalesce } from "../../kit/coalesce";
import { pathBelow } from "../../kit/format";
import { paced } from "../../kit/paced";
import { placeInWorktree } from "../../kit/worktrees";
import { affects, type ReviewScope, scopeKey, selectionOf } from "./scope";

interface Snapshot {
  /** The last that loaded, which stays while a newer one is on its way. */
  changes?: Changes;
  error?: WireError;
}

/** One scope's changes, kept fresh while anything shows them. */
class Source {
  private snapshot: Snapshot = {};
  private readonly listeners = new Set<() => void>();
  private stale = true;

  constructor(
    private readonly workspace: string,
    private readonly scope: ReviewScope,
  ) {}

  get watched(): boolean {
    return this.listeners.size > 0;
  }

  readonly read = (): Snapshot => this.snapshot;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    if (this.snapshot.error) this.stale = true;
    this.load();
    return () => this.listeners.delete(listener);
  };

  readonly refresh = (): void => {
    this.stale = true;
    this.load();
  };

  /** A view that opens meanwhile does not wait. */
  outdate(): void {
    this.stale = true;
    if (this.watched) this.loadSoon();
  }

  private readonly loadSoon = paced(() => this.load(), 500);

  concerns(notice: Notice): boolean {
    if (notice.type === "event") return affects(notice.event, this.scope);
    if (notice.type === "jobs_changed")
      return notice.workspace === this.workspace || placeInWorktree(notice.workspace) !== null;
    if (notice.type !== "files_changed") return notice.type === "lagged";
    const files = this.snapshot.changes?.files ?? [];
    if (notice.workspace === this.workspace) return touches(notice.paths, files);
    const within = files.flatMap(({ path }) => pathBelow(notice.workspace, path) ?? []).map((path) => ({ path }));
    return within.length > 0 && touches(notice.paths, within);
  }

  /** One request at a time: a burst of notices costs one more, and answers cannot cross. */
  private readonly load = coalesce(async () => {
    if (!this.stale || !this.watched) return;
    this.stale = false;
    try {
      this.snapshot = { changes: inReadingOrder(await call("review.changes", selectionOf(this.scope))) };
    } catch (thrown) {
      this.snapshot = { ...this.snapshot, error: toWireError(thrown) };
    }
    betweenKeys(this.tell);
  });

  private readonly tell = (): void => {
    for (const listener of this.listeners) listener();
  };
}

/** What the agent wrote comes before what its commands generated, such as lock files. */
function inReadingOrder(changes: Changes): Changes {
  const rank = (file: ChangedFile): number => (file.by === "tool" ? 0 : 1);
  return { ...changes, files: changes.files.toSorted((one, other) => rank(one) - rank(other)) };
}

/** A changed folder stands for all that is in it, and no path at all for anything. */
function touches(changed: readonly string[], files: readonly { path: string }[]): boolean {
  const paths = new Set(changed);
  if (paths.size === 0 || paths.has("")) return true;
  return files.some(({ path }) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      if (paths.has(path.slice(0, end))) return true;
    }
    return false;
  });
}

/** Sources outlive their views, so that a card that scrolls back in has its height at once. */
const sources = new Map<string, Source>();
const mostSources = 60;

onNotice((notice) => {
  for (const source of sources.values()) if (source.concerns(notice)) source.outdate();
});

export function refreshChanges(): void {
  for (const source of sources.values()) source.refresh();
}

function sourceFor(workspace: string, scope: ReviewScope): Source {
  const key = scopeKey(scope);
  const source = sources.get(key) ?? new Source(workspace, scope);
  sources.delete(key);
  for (const [otherKey, other] of sources) {
    if (sources.size < mostSources) break;
    if (!other.watched) sources.delete(otherKey);
  }
  sources.set(key, source);
  return source;
}

const nothing: Snapshot = {};
const noSource = { read: (): Snapshot => nothing, subscribe: () => (): void => {}, refresh: (): void => {} };

export function useChanges(workspace: string, scope: ReviewScope | null): Snapshot & { refresh(): void } {
  const source = scope ? sourceFor(workspace, scope) : noSource;
  return { ...useSyncExternalStore(source.subscribe, source.read), refresh: source.refresh };
}

export function usePendingFiles(workspace: string, session: string | null): ChangedFile[] {
  const { changes } = useChanges(workspace, session === null ? null : { session, kind: "pending" });
  return useMemo(() => changes?.files ?? [], [changes]);
}

export function totalsOf(files: readonly ChangedFile[]): { added: number; removed: number } {
  return {
    added: files.reduce((sum, file) => sum + file.added, 0),
    removed: files.reduce((sum, file) => sum + file.removed, 0),
  };
}

/** A mixed file may hold kept hunks. The list does not say, so a dry run has the last word. */
export function mayHaveKept(file: ChangedFile): boolean {
  return file.state === "kept" || file.state === "mixed";
}
