import { type DatabaseTab, isDatabaseTab, useUnfinishedTabs } from "../../features/database";
import { cursorOf, isDirty, moveOpenFiles, type Reveal } from "../../features/editor";
import type { ReviewScope } from "../../features/review";
import type { SettingsSection } from "../../features/settings";
import { type GitTab, isGitTab } from "../../features/source-control";
import { useActiveEditor } from "../../kit/buffers";
import { isAbsolute, pathBelow } from "../../kit/format";
import { isWithin } from "../../kit/notices";
import type { Manner, Place } from "../../kit/places";
import { showToast } from "../../kit/toast";
import type { TrajectorySpot } from "../../kit/trajectory";
import { changeLayout } from "../layout";
import {
  activePane,
  allTabs,
  changed,
  changedEverywhere,
  focused,
  type Grid,
  opened,
  panesIn,
  panesWith,
  placed,
  resized,
  type Side,
  shownTab,
  type Target,
} from "./grid";
import { changeGrid, readGrid, trail } from "./store";
import type { Stop } from "./Trail";
import { activated, type FileTab, pinned, type Tab, tabId, withFilesMoved, withoutTab, withoutTabs } from "./tabs";

const ROOM_FOR_TABS = { chatWide: false, panelTall: false };

export interface TabInPane {
  pane: string;
  tab: Tab;
}

/** What the views have been asked to show. */
export interface Requests {
  /** The tabs whose unsaved text, edits or transaction are still to be asked about. */
  closing: { pane: string; tab: FileTab | DatabaseTab }[];
  /** For the active pane. */
  fileReveal: Reveal | null;
  /** The query, table, diff, log or address bar that should take the focus. */
  viewFocus: { id: string } | null;
  reviewPath: string | undefined;
  trajectorySpot: TrajectorySpot | null;
  settingsReveal: { section: SettingsSection } | null;
}

export const NO_REQUESTS: Requests = {
  closing: [],
  fileReveal: null,
  viewFocus: null,
  reviewPath: undefined,
  trajectorySpot: null,
  settingsReveal: null,
};

/** These never change, so a pane that takes them need not render again. */
export interface TabActions {
  /** An absolute path opens if it lies in the workspace, or in a folder that was added to a session. */
  openFile(path: string, line?: number, column?: number): void;
  openPlace(place: Place, manner?: Manner): void;
  openReview(scope: ReviewScope, path?: string): void;
  openSettings(section?: SettingsSection): void;
  openAgents(): void;
  /** With `focus` its address bar takes the keys. Without, it opens beside a text that is being typed in. */
  openBrowser(focus: boolean): void;
  openTrajectory(spot: TrajectorySpot): void;
  /** The Trajectory tab, if there is one, is now this session's. */
  followSession(session: string): void;
  openView(tab: DatabaseTab | GitTab, preview?: boolean): void;
  /** With `focus`, a file's text takes the focus. */
  select(pane: string, tab: Tab, focus: boolean): void;
  /** The user has clicked or moved the focus into it. */
  enter(pane: string): void;
  pin(pane: string, tab: Tab): void;
  /** Without `from`, a file keeps the tabs that it has. */
  place(tab: Tab, target: Target, from?: string): void;
  /** A file shows in both panes, and any other tab moves. */
  split(pane: string, tab: Tab, side: Side): void;
  resize(sizes?: Record<string, number>): void;
  /** The last tab of a file with unsaved text is asked about. */
  close(tabs: TabInPane[]): void;
  finishClosing(closed: TabInPane): void;
  cancelClosing(): void;
  reopen(): void;
  go(direction: "back" | "forward"): void;
  /** A file or a folder has another path now. */
  followMove(from: string, to: string): void;
  /** Closes the tabs of deleted files, but for those with unsaved text, and the diffs of a deleted worktree. */
  followDeletion(paths: readonly string[]): void;
}

function stopAt(pane: string, tab: Tab): Stop {
  if (tab.kind !== "file") return { pane, tab };
  const { editor } = useActiveEditor.getState();
  // Each pane has its own cursor in a file.
  if (editor?.buffer.path !== tab.path || pane !== activePane(readGrid())) return { pane, tab, ...cursorOf(tab.path) };
  const { doc, selection } = editor.view.state;
  const { number, from } = doc.lineAt(selection.main.head);
  return { pane, tab, line: number, column: selection.main.head - from + 1 };
}

function here(): Stop | null {
  const grid = readGrid();
  const tab = shownTab(grid);
  return tab && stopAt(activePane(grid), tab);
}

export function tabActions(
  workspace: string,
  folders: () => readonly string[],
  setRequests: (edit: (before: Requests) => Requests) => void,
): TabActions {
  const request = (change: Partial<Requests>): void => setRequests((before) => ({ ...before, ...change }));

  function fileTab(path: string): FileTab {
    const relative = isAbsolute(path) ? pathBelow(workspace, path) : path;
    if (relative !== null) return { kind: "file", path: relative };
    const folder = folders().find((added) => pathBelow(added, path) !== null);
    if (folder !== undefined) return { kind: "file", path, folder };
    const known = allTabs(readGrid()).find((tab): tab is FileTab => tab.kind === "file" && tab.path === path);
    return known ?? { kind: "file", path };
  }

  function show(edit: (grid: Grid) => Grid, reveal: Omit<Reveal, "path"> | null): void {
    changeGrid(edit);
    const tab = shownTab(readGrid());
    request({
      fileReveal: reveal && tab?.kind === "file" ? { ...reveal, path: tab.path } : null,
      viewFocus: reveal && tab && (isDatabaseTab(tab) || isGitTab(tab)) ? { id: tab.id } : null,
      settingsReveal: null,
    });
  }

  /** As `show`, and Go Back returns from there. */
  function travel(edit: (grid: Grid) => Grid, reveal: Omit<Reveal, "path"> | null): void {
    const from = here();
    changeLayout(ROOM_FOR_TABS);
    show(edit, reveal);
    const grid = readGrid();
    const tab = shownTab(grid);
    if (!from || !tab) return;
    const stays = from.pane === activePane(grid) && tabId(from.tab) === tabId(tab);
    if (!stays || (reveal?.line ?? from.line) !== from.line) trail.leave(from);
  }

  function returnTo(stop: Stop | undefined): void {
    if (!stop) return;
    changeLayout(ROOM_FOR_TABS);
    // A query tab may have been given another connection since.
    const open = isDatabaseTab(stop.tab) && allTabs(readGrid()).find((tab) => tabId(tab) === tabId(stop.tab));
    show((grid) => opened(grid, open || stop.tab, stop.pane), { line: stop.line, column: stop.column });
  }

  function remove({ pane, tab }: TabInPane): void {
    trail.close(stopAt(pane, tab));
    const inTabStrip = document.activeElement?.matches("[role=tab]:focus-visible");
    show((grid) => changed(grid, pane, (tabs) => withoutTab(tabs, tabId(tab))), inTabStrip ? null : {});
  }

  function openPlace({ path, ...spot }: Place, { preview, beside }: Manner = {}): void {
    const tab = fileTab(path);
    function open(grid: Grid): Grid {
      const pane = activePane(grid);
      if (!beside) return opened(grid, tab, pane, preview);
      const panes = panesIn(grid.root);
      const next = panes[panes.indexOf(pane) + 1];
      return next ? opened(grid, tab, next, preview) : placed(grid, tab, { pane, side: "right" });
    }
    if (!preview) travel(open, spot);
    else travel(open, spot.line === undefined ? null : { ...spot, focus: false });
  }

  function place(tab: Tab, target: Target, from?: string): void {
    const travels = from !== undefined && (from !== target.pane || target.side !== undefined);
    const stop = travels ? stopAt(from, tab) : null;
    changeLayout(ROOM_FOR_TABS);
    show((grid) => placed(grid, tab, target, from), { line: stop?.line, column: stop?.column });
  }

  return {
    openFile(path, line, column) {
      const tab = fileTab(path);
      if (isAbsolute(tab.path) && !tab.folder && panesWith(readGrid(), tab).length === 0) {
        showToast({ message: "This file lies outside the workspace and its sessions' folders", detail: path });
      } else openPlace({ path, line, column });
    },
    openPlace,
    openReview(scope, path) {
      travel((grid) => opened(grid, { kind: "review", scope }), null);
      request({ reviewPath: path });
    },
    openSettings(section) {
      travel((grid) => opened(grid, { kind: "settings" }), null);
      request({ settingsReveal: section ? { section } : null });
    },
    openAgents: () => travel((grid) => opened(grid, { kind: "agents" }), null),
    openBrowser(focus) {
      const tab: Tab = { kind: "browser" };
      const typing = !focus && document.activeElement?.closest("[data-pane] .cm-editor");
      function open(grid: Grid): Grid {
        if (!typing) return opened(grid, tab);
        const pane = activePane(grid);
        const elsewhere = panesWith(grid, tab).some((holder) => holder !== pane);
        return focused(elsewhere ? opened(grid, tab) : placed(grid, tab, { pane, side: "right" }), pane);
      }
      travel(open, typing ? {} : null);
      if (focus) request({ viewFocus: { id: "browser" } });
    },
    openTrajectory(spot) {
      travel((grid) => opened(grid, { kind: "trajectory", session: spot.session }), null);
      request({ trajectorySpot: spot });
    },
    followSession(session) {
      const isOther = (tab: Tab): boolean => tab.kind === "trajectory" && tab.session !== session;
      const follow = (tab: Tab): Tab => (isOther(tab) ? { kind: "trajectory", session } : tab);
      changeGrid((grid) =>
        changedEverywhere(grid, (tabs) => (tabs.list.some(isOther) ? { ...tabs, list: tabs.list.map(follow) } : tabs)),
      );
    },
    openView: (tab, preview) => travel((grid) => opened(grid, tab, undefined, preview), preview ? null : {}),
    select(pane, tab, focus) {
      const activate = (grid: Grid): Grid => changed(grid, pane, (tabs) => activated(tabs, tabId(tab)));
      travel((grid) => focused(activate(grid), pane), focus ? {} : null);
    },
    enter(pane) {
      if (pane === activePane(readGrid())) return;
      const from = here();
      show((grid) => focused(grid, pane), null);
      if (from) trail.leave(from);
    },
    pin: (pane, tab) => changeGrid((grid) => changed(grid, pane, (tabs) => pinned(tabs, tabId(tab)))),
    place,
    split(pane, tab, side) {
      const { line, column } = stopAt(pane, tab);
      changeLayout(ROOM_FOR_TABS);
      show((grid) => placed(grid, tab, { pane, side }), { line, column });
    },
    resize: (sizes) => changeGrid((grid) => resized(grid, sizes)),
    close(doomed) {
      const closing: Requests["closing"] = [];
      for (const { pane, tab } of doomed) {
        if (tab.kind === "file" && isDirty(tab.path) && panesWith(readGrid(), tab).length === 1) {
          closing.push({ pane, tab });
        } else if (isDatabaseTab(tab) && useUnfinishedTabs.getState().ids.includes(tab.id)) closing.push({ pane, tab });
        else remove({ pane, tab });
      }
      request({ closing });
    },
    finishClosing(closed) {
      remove(closed);
      setRequests((before) => ({ ...before, closing: before.closing.filter((other) => other !== closed) }));
    },
    cancelClosing: () => request({ closing: [] }),
    reopen() {
      const from = here();
      const stop = trail.reopen(({ pane, tab }) => panesWith(readGrid(), tab).includes(pane));
      if (!stop) return showToast({ message: "There is no closed tab to reopen" });
      if (from) trail.leave(from);
      returnTo(stop);
    },
    go: (direction) => returnTo(trail.go(direction, here())),
    followMove(from, to) {
      moveOpenFiles(from, to);
      trail.moveFiles(from, to);
      show((grid) => changedEverywhere(grid, (tabs) => withFilesMoved(tabs, from, to)), null);
    },
    followDeletion(paths) {
      for (const path of paths) trail.forgetFiles(path);
      const gone = (tab: Tab): boolean =>
        tab.kind === "diff"
          ? paths.includes(tab.target.workspace)
          : tab.kind === "file" && !isDirty(tab.path) && paths.some((path) => isWithin(tab.path, path));
      show((grid) => changedEverywhere(grid, (tabs) => withoutTabs(tabs, gone)), null);
    },
  };
}
