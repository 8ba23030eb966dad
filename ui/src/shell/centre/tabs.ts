import type { AtPath } from "../../api";
import type { DatabaseTab } from "../../features/database";
import type { ReviewScope } from "../../features/review";
import type { GitTab } from "../../features/source-control";
import { isAbsolute, movedPath, pathBelow } from "../../kit/format";

/** A file outside the workspace has its absolute path, and is read-only unless it lies in a session's `folder`. */
export interface FileTab {
  kind: "file";
  path: string;
  folder?: string;
}

/** Where Belay's methods find it. Null for a file that is only read. */
export function addressOf(workspace: string, { path, folder }: FileTab): AtPath | null {
  if (folder) return { workspace: folder, path: pathBelow(folder, path) ?? path };
  return isAbsolute(path) ? null : { workspace, path };
}

export type Tab =
  | FileTab
  | DatabaseTab
  | GitTab
  | { kind: "review"; scope: ReviewScope }
  | { kind: "trajectory"; session: string }
  | { kind: "browser" }
  | { kind: "settings" }
  | { kind: "agents" };

/** `recent` holds the ids of exactly the tabs in `list`, the active one first. */
export interface Tabs {
  list: Tab[];
  recent: string[];
  /** The tab that the next preview replaces. */
  preview: string | null;
}

export const NO_TABS: Tabs = { list: [], recent: [], preview: null };

/** In a pane, there is one tab for each file, table, query and diff, and one of each other kind. */
export function tabId(tab: Tab): string {
  if (tab.kind === "file") return `file:${tab.path}`;
  return "id" in tab ? `${tab.kind}:${tab.id}` : tab.kind;
}

/** Its text takes the focus by itself when it is asked to. */
export function hasText(tab: Tab | null): boolean {
  return tab?.kind === "file" || tab?.kind === "query";
}

/** The path of the file that has this tab id. */
export function pathOfTab(id: string | undefined): string | null {
  return id?.startsWith("file:") ? id.slice("file:".length) : null;
}

export function activeTab({ list, recent }: Tabs): Tab | null {
  return list.find((tab) => tabId(tab) === recent[0]) ?? null;
}

/** Activates the tab. A new one goes after the active one, or in the place of the preview that it replaces. */
export function withTab(tabs: Tabs, tab: Tab, asPreview = false): Tabs {
  const id = tabId(tab);
  const ids = tabs.list.map(tabId);
  const isNew = !ids.includes(id);
  const replaced = isNew ? (asPreview ? tabs.preview : null) : id;
  const list = [...tabs.list];
  if (replaced === null) list.splice(ids.indexOf(tabs.recent[0] ?? "") + 1, 0, tab);
  else list[ids.indexOf(replaced)] = tab;
  const next = { ...tabs, list, recent: [id, ...tabs.recent.filter((other) => other !== replaced)] };
  if (!asPreview) return pinned(next, id);
  return isNew ? { ...next, preview: id } : next;
}

export function activated(tabs: Tabs, id: string): Tabs {
  return tabs.recent.includes(id) ? { ...tabs, recent: [id, ...tabs.recent.filter((other) => other !== id)] } : tabs;
}

export function pinned(tabs: Tabs, id: string): Tabs {
  return tabs.preview === id ? { ...tabs, preview: null } : tabs;
}

export function withoutTab(tabs: Tabs, id: string): Tabs {
  return {
    list: tabs.list.filter((tab) => tabId(tab) !== id),
    recent: tabs.recent.filter((other) => other !== id),
    preview: pinned(tabs, id).preview,
  };
}

export function withoutTabs(tabs: Tabs, doomed: (tab: Tab) => boolean): Tabs {
  return tabs.list.filter(doomed).map(tabId).reduce(withoutTab, tabs);
}

/** A moved file's tab takes the place of one that a deleted file has left at the new path. */
export function withFilesMoved(tabs: Tabs, from: string, to: string): Tabs {
  const moved = (tab: Tab): Tab => (tab.kind === "file" ? { ...tab, path: movedPath(tab.path, from, to) } : tab);
  const changes = tabs.list.map((tab) => [tabId(tab), tabId(moved(tab))] as const);
  const newIds = new Map(changes.filter(([before, after]) => before !== after));
  if (newIds.size === 0) return tabs;
  const taken = new Set(newIds.values());
  const { list, recent, preview } = withoutTabs(tabs, (tab) => taken.has(tabId(tab)) && !newIds.has(tabId(tab)));
  const renamed = (id: string): string => newIds.get(id) ?? id;
  return { list: list.map(moved), recent: recent.map(renamed), preview: preview && renamed(preview) };
}

/** The tab so many places from the active one, going round at the ends. */
export function neighbour({ list, recent }: Tabs, step: number): Tab | undefined {
  return list.at((list.findIndex((tab) => tabId(tab) === recent[0]) + step) % list.length);
}
