import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { DatabaseTabNote, isDatabaseTab } from "../../features/database";
import { keysOf, useChangedKeys } from "../../kit/bindings";
import { useCommands } from "../../kit/commands";
import { parentPath } from "../../kit/format";
import { matchesKeys } from "../../kit/keys";
import { useWindowEvent } from "../../kit/notices";
import { placeInWorktree, shortPath } from "../../kit/worktrees";
import styles from "../spotlight/Spotlight.module.css";
import { activePane, tabsOf } from "./grid";
import { TabIcon, tabTitle } from "./TabLabel";
import { type Tab, tabId } from "./tabs";
import type { TabsModel } from "./useTabs";

/** A browser keeps Ctrl+Tab for its own tabs. In a terminal, Alt+Q is the shell's. */
function stepOf(event: KeyboardEvent): number | undefined {
  const inTerminal = event.target instanceof Element && event.target.closest("[data-terminal]") !== null;
  const own = keysOf("tab.recent");
  const changed = "tab.recent" in useChangedKeys.getState();
  const keys = changed ? [own] : ["Ctrl+Tab", ...(inTerminal ? [] : [own])];
  if (keys.some((one) => matchesKeys(one, event))) return 1;
  return keys.some((one) => matchesKeys(`Shift+${one}`, event)) ? -1 : undefined;
}

/** The active pane's tabs, the last used first, for as long as the key is held. The focus stays where it is. */
export function TabSwitcher({ model }: { model: TabsModel }): ReactNode {
  const { grid, actions } = model;
  const { list, recent } = tabsOf(grid);
  const tabs = recent.flatMap((id) => list.find((tab) => tabId(tab) === id) ?? []);
  const [index, setIndex] = useState<number | null>(null);
  const current = useRef<HTMLDivElement>(null);

  function choose(tab: Tab | undefined): void {
    setIndex(null);
    if (tab) actions.select(activePane(grid), tab, true);
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const open = index !== null;
    const step = stepOf(event) ?? (open ? { ArrowDown: 1, ArrowUp: -1 }[event.key] : undefined);
    if (open && event.key === "Escape") setIndex(null);
    else if (step === undefined || tabs.length < 2 || document.querySelector("[role=dialog], [role=menu]")) return;
    // The key's release may come before the next render.
    else flushSync(() => setIndex(((index ?? 0) + step + tabs.length) % tabs.length));
    event.preventDefault();
    event.stopPropagation();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
  useWindowEvent(
    "keyup",
    ({ ctrlKey, altKey, metaKey }) => index === null || ctrlKey || altKey || metaKey || choose(tabs[index]),
  );
  useWindowEvent("blur", () => setIndex(null));
  useEffect(() => {
    if (index !== null) current.current?.scrollIntoView({ block: "nearest" });
  }, [index]);

  const title = "Go to the Last Used Tab";
  useCommands(tabs.length > 1 ? [{ id: "tab.recent", title, ownKeys: true, run: () => choose(tabs[1]) }] : []);

  if (index === null) return null;
  const chosen = tabs[index];
  return (
    <div className={styles.spotlight}>
      <div className={styles.list} role="listbox" aria-label="Tabs, the last used first" tabIndex={0}>
        {tabs.map((tab) => (
          // biome-ignore lint/a11y/useFocusableInteractive: The focus stays where it was.
          <div
            key={tabId(tab)}
            ref={tab === chosen ? current : null}
            role="option"
            className={styles.entry}
            aria-selected={tab === chosen}
            onPointerUp={() => choose(tab)}
          >
            <TabIcon tab={tab} />
            <span className={styles.label}>{tabTitle(tab)}</span>
            <span className={styles.detail}>
              {tab.kind === "file" && (placeInWorktree(tab.path) ? shortPath(tab.path) : parentPath(tab.path))}
              {isDatabaseTab(tab) && <DatabaseTabNote tab={tab} />}
            </span>
            {model.isUnsaved(tab) && <span className={styles.aside}>unsaved</span>}
          </div>
        ))}
      </div>
      <span className="visually-hidden" role="status">
        {chosen && tabTitle(chosen)}
      </span>
    </div>
  );
}
