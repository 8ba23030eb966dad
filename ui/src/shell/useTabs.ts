import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { isDirty, type Reveal, useDirtyPaths } from "../features/editor";
import type { ReviewScope } from "../features/review";
import type { SettingsSection } from "../features/settings";
import { isAbsolute, pathBelow } from "../kit/format";
import { useNotices } from "../kit/notices";
import { readStored, useStored, writeStored } from "../kit/stored";
import { showToast } from "../kit/toast";
import { changeLayout } from "./layout";
import { activated, NO_TABS, pathOfTab, pinned, type Tab, type Tabs, tabId, withoutTab, withTab } from "./tabs";

const TABS_KEY = "shell.tabs";
const ROOM_FOR_TABS = { chatWide: false, panelTall: false };

/** These never change, so a pane that takes them need not render again. */
export interface TabActions {
  /** An absolute path opens if it lies in the workspace, or in a folder that was added to a session. */
  openFile(path: string, line?: number, column?: number): void;
  previewFile(path: string): void;
  openReview(scope: ReviewScope, path?: string): void;
  openSettings(section?: SettingsSection): void;
  openAgents(): void;
  /** With `focus`, a file's text takes the focus. */
  select(tab: Tab, focus: boolean): void;
  pin(tab: Tab): void;
  /** Those with unsaved text are asked about in turn. */
  close(tabs: Tab[]): void;
  finishClosing(path: string): void;
  cancelClosing(): void;
}

export interface TabsModel {
  tabs: Tabs;
  actions: TabActions;
  dirtyPaths: string[];
  /** The file whose unsaved text is being asked about. */
  closing: string | undefined;
  fileReveal: Reveal | null;
  reviewPath: string | undefined;
  settingsReveal: { section: SettingsSection } | null;
}

function change(edit: (tabs: Tabs) => Tabs): void {
  writeStored(TABS_KEY, edit(readStored(TABS_KEY, NO_TABS)));
}

function open(tab: Tab, asPreview = false): void {
  changeLayout(ROOM_FOR_TABS);
  change((tabs) => withTab(tabs, tab, asPreview));
}

function fileTab(path: string, workspace: string, folders: readonly string[]): (Tab & { kind: "file" }) | null {
  const relative = isAbsolute(path) ? pathBelow(workspace, path) : path;
  if (relative !== null) return { kind: "file", path: relative };
  const folder = folders.find((added) => pathBelow(added, path) !== null);
  if (folder !== undefined) return { kind: "file", path, folder };
  return (
    readStored(TABS_KEY, NO_TABS).list.find(
      (tab): tab is Tab & { kind: "file" } => tab.kind === "file" && tab.path === path,
    ) ?? null
  );
}

/** `folders` are those that were added to the workspace's sessions. */
export function useTabs(workspace: string, folders: readonly string[]): TabsModel {
  const latestFolders = useRef(folders);
  useLayoutEffect(() => {
    latestFolders.current = folders;
  });
  const [tabs] = useStored(TABS_KEY, NO_TABS);
  const dirtyPaths = useDirtyPaths();
  const [closing, setClosing] = useState<string[]>([]);
  const [fileReveal, setFileReveal] = useState<Reveal | null>(null);
  const [reviewPath, setReviewPath] = useState<string>();
  const [settingsReveal, setSettingsReveal] = useState<TabsModel["settingsReveal"]>(null);

  // A preview that is edited stays.
  useEffect(() => {
    for (const path of dirtyPaths) change((before) => pinned(before, tabId({ kind: "file", path })));
  }, [dirtyPaths]);

  const actions = useMemo((): TabActions => {
    function remove(tab: Tab): void {
      change((before) => withoutTab(before, tabId(tab)));
      const path = pathOfTab(readStored(TABS_KEY, NO_TABS).recent[0]);
      const inTabStrip = document.activeElement?.matches("[role=tab]:focus-visible");
      setFileReveal(path && !inTabStrip ? { path } : null);
    }
    return {
      openFile(path, line, column) {
        const tab = fileTab(path, workspace, latestFolders.current);
        if (!tab)
          return showToast({ message: "This file lies outside the workspace and its sessions' folders", detail: path });
        open(tab);
        setFileReveal({ path: tab.path, line, column });
      },
      previewFile(path) {
        open({ kind: "file", path }, true);
        setFileReveal(null);
      },
      openReview(scope, path) {
        open({ kind: "review", scope });
        setReviewPath(path);
      },
      openSettings(section) {
        open({ kind: "settings" });
        setSettingsReveal(section ? { section } : null);
      },
      openAgents: () => open({ kind: "agents" }),
      select(tab, focus) {
        changeLayout(ROOM_FOR_TABS);
        change((before) => activated(before, tabId(tab)));
        setFileReveal(focus && tab.kind === "file" ? { path: tab.path } : null);
      },
      pin: (tab) => change((before) => pinned(before, tabId(tab))),
      close(doomed) {
        const unsaved: string[] = [];
        for (const tab of doomed) {
          if (tab.kind === "file" && isDirty(tab.path)) unsaved.push(tab.path);
          else remove(tab);
        }
        setClosing(unsaved);
      },
      finishClosing(path) {
        remove({ kind: "file", path });
        setClosing((others) => others.filter((other) => other !== path));
      },
      cancelClosing: () => setClosing([]),
    };
  }, [workspace]);

  useNotices((notice) => {
    if (notice.type !== "session_deleted") return;
    const review = tabs.list.find((tab) => tab.kind === "review");
    if (review?.scope.session === notice.session) change((before) => withoutTab(before, tabId(review)));
  });

  return { tabs, actions, dirtyPaths, closing: closing[0], fileReveal, reviewPath, settingsReveal };
}
