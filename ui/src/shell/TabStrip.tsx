import { Bot, GitCompareArrows, Settings, X } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef } from "react";
import { reviewTitle } from "../features/review";
import { FileIcon } from "../kit/FileIcon";
import { baseName, parentPath } from "../kit/format";
import styles from "./TabStrip.module.css";
import { neighbour, type Tab, tabId } from "./tabs";
import type { TabsModel } from "./useTabs";

export function tabTitle(tab: Tab): string {
  if (tab.kind === "file") return baseName(tab.path);
  return tab.kind === "review" ? reviewTitle(tab.scope) : { settings: "Settings", agents: "Agents" }[tab.kind];
}

export function TabStrip({ model, panelId }: { model: TabsModel; panelId: string }): ReactNode {
  const { tabs, actions, dirtyPaths } = model;
  const strip = useRef<HTMLDivElement>(null);
  const usedKeys = useRef(false);
  const activeId = tabs.recent[0];

  useEffect(() => {
    const element = activeId ? strip.current?.querySelector<HTMLElement>("[aria-selected=true]") : null;
    element?.scrollIntoView({ inline: "nearest", block: "nearest" });
    if (usedKeys.current) element?.focus();
    usedKeys.current = false;
  }, [activeId]);

  function onKeyDown(event: KeyboardEvent, tab: Tab): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const targets: Record<string, Tab | undefined> = {
      ArrowRight: neighbour(tabs, 1),
      ArrowLeft: neighbour(tabs, -1),
      Home: tabs.list[0],
      End: tabs.list.at(-1),
    };
    const target = targets[event.key];
    usedKeys.current = (target !== undefined && target !== tab) || event.key === "Delete";
    if (target) actions.select(target, false);
    else if (event.key === "Delete") actions.close([tab]);
    else if (event.key === "Enter") actions.select(tab, true);
    else return;
    event.preventDefault();
  }

  function close(event: MouseEvent, tab: Tab): void {
    event.stopPropagation();
    actions.close([tab]);
  }

  const titles = tabs.list.map(tabTitle);
  return (
    <div
      ref={strip}
      className={styles.strip}
      role="tablist"
      aria-label="Open tabs"
      data-tabs
      onWheel={(event) => event.currentTarget.scrollBy({ left: event.deltaY })}
    >
      {tabs.list.map((tab) => {
        const [id, title] = [tabId(tab), tabTitle(tab)];
        const path = tab.kind === "file" ? tab.path : undefined;
        const dirty = path !== undefined && dirtyPaths.includes(path);
        const hasTwin = titles.indexOf(title) !== titles.lastIndexOf(title);
        const Icon = { file: null, review: GitCompareArrows, settings: Settings, agents: Bot }[tab.kind];
        return (
          <div
            key={id}
            role="tab"
            className={styles.tab}
            title={path}
            tabIndex={id === activeId ? 0 : -1}
            aria-selected={id === activeId}
            aria-controls={panelId}
            data-preview={id === tabs.preview}
            data-dirty={dirty}
            onClick={() => actions.select(tab, true)}
            onDoubleClick={() => actions.pin(tab)}
            onAuxClick={(event) => event.button === 1 && close(event, tab)}
            onKeyDown={(event) => onKeyDown(event, tab)}
          >
            {Icon ? <Icon size={14} aria-hidden /> : <FileIcon path={path ?? ""} />}
            <span className={styles.title}>{title}</span>
            {path && hasTwin && <span className={styles.folder}>{baseName(parentPath(path))}</span>}
            {dirty && <span className="visually-hidden">(unsaved)</span>}
            {/* A tab may hold no other control, so this is for the pointer, and Delete is for the keyboard. */}
            <span className={styles.close} title="Close" aria-hidden onClick={(event) => close(event, tab)}>
              <X size={13} />
            </span>
          </div>
        );
      })}
    </div>
  );
}
