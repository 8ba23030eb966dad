import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { isDatabaseTab, useUnfinishedTabs } from "../../features/database";
import { useDirtyPaths } from "../../features/editor";
import { diffTab } from "../../features/source-control";
import { registerEditorPlugin } from "../../kit/editorPlugins";
import { registerGitDiffOpener } from "../../kit/gitDiffs";
import { useNotices } from "../../kit/notices";
import { registerPlaceOpener } from "../../kit/places";
import { NO_REQUESTS, type Requests, type TabActions, tabActions } from "./actions";
import { changedEverywhere, type Grid, shownTab } from "./grid";
import { changeGrid, trail, useGrid } from "./store";
import { pinned, type Tab, tabId, withoutTabs } from "./tabs";

registerEditorPlugin("jumps", async () => (await import("./jumps")).followJumps);

export interface TabsModel extends Requests {
  grid: Grid;
  actions: TabActions;
  dirtyPaths: string[];
  isUnsaved(tab: Tab): boolean;
}

/** `folders` are those that were added to the workspace's sessions. */
export function useTabs(workspace: string, folders: readonly string[]): TabsModel {
  const latestFolders = useRef(folders);
  useLayoutEffect(() => {
    latestFolders.current = folders;
  });
  const grid = useGrid();
  const dirtyPaths = useDirtyPaths();
  const unfinished = useUnfinishedTabs(({ ids }) => ids);
  const [requests, setRequests] = useState<Requests>(() => {
    const restored = shownTab(grid);
    return { ...NO_REQUESTS, fileReveal: restored?.kind === "file" ? { path: restored.path, focus: "if free" } : null };
  });
  const actions = useMemo(() => tabActions(workspace, () => latestFolders.current, setRequests), [workspace]);

  useEffect(() => registerPlaceOpener(actions.openPlace), [actions]);
  useEffect(() => registerGitDiffOpener((target, preview) => actions.openView(diffTab(target), preview)), [actions]);
  useEffect(() => () => trail.revise(() => null), []);

  // A preview that is edited stays.
  useEffect(() => {
    for (const path of dirtyPaths) {
      changeGrid((before) => changedEverywhere(before, (tabs) => pinned(tabs, tabId({ kind: "file", path }))));
    }
  }, [dirtyPaths]);
  useEffect(() => {
    for (const id of unfinished)
      changeGrid((before) => changedEverywhere(before, (tabs) => pinned(tabs, `table:${id}`)));
  }, [unfinished]);

  useNotices((notice) => {
    if (notice.type !== "session_deleted") return;
    const gone = (tab: Tab): boolean =>
      (tab.kind === "review" && tab.scope.session === notice.session) ||
      (tab.kind === "trajectory" && tab.session === notice.session);
    changeGrid((before) => changedEverywhere(before, (tabs) => withoutTabs(tabs, gone)));
    trail.revise((stop) => (gone(stop.tab) ? null : stop));
  });

  const isUnsaved = (tab: Tab): boolean =>
    tab.kind === "file" ? dirtyPaths.includes(tab.path) : isDatabaseTab(tab) && unfinished.includes(tab.id);
  return { ...requests, grid, actions, dirtyPaths, isUnsaved };
}
