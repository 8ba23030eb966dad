import { Columns2, X } from "lucide-react";
import {
  type DragEvent,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from "react";
import { DatabaseTabNote, isDatabaseTab } from "../../features/database";
import { IconButton } from "../../kit/Button";
import { CommandMenu, menuPoint } from "../../kit/CommandMenu";
import type { Command } from "../../kit/commands";
import { baseName, parentPath } from "../../kit/format";
import { WorktreeBadge } from "../../kit/WorktreeBadge";
import { placeInWorktree } from "../../kit/worktrees";
import type { TabInPane } from "./actions";
import { canSplit } from "./commands";
import { acceptsDrag, drop, endTabDrag, leaves, startTabDrag } from "./drag";
import { activePane, tabsOf } from "./grid";
import { TabIcon, tabTitle } from "./TabLabel";
import styles from "./TabStrip.module.css";
import { activeTab, neighbour, type Tab, tabId } from "./tabs";
import type { TabsModel } from "./useTabs";

interface TabStripProps {
  model: TabsModel;
  pane: string;
  panelId: string;
  menuOf(tab: TabInPane): Command[][];
}

export function TabStrip({ model, pane, panelId, menuOf }: TabStripProps): ReactNode {
  const { grid, actions } = model;
  const tabs = tabsOf(grid, pane);
  const active = activeTab(tabs);
  const strip = useRef<HTMLDivElement>(null);
  const usedKeys = useRef(false);
  const [menu, setMenu] = useState<{ id: string; at: { x: number; y: number } } | null>(null);
  /** The index before which a dragged tab would land. */
  const [gap, setGap] = useState<number | null>(null);
  const activeId = tabs.recent[0];

  useEffect(() => {
    const element = activeId ? strip.current?.querySelector<HTMLElement>("[aria-selected=true]") : null;
    if (usedKeys.current) element?.focus();
    usedKeys.current = false;
    const observer = new ResizeObserver(() => element?.scrollIntoView({ inline: "nearest", block: "nearest" }));
    if (strip.current) observer.observe(strip.current);
    return () => observer.disconnect();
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
    if (target) actions.select(pane, target, false);
    else if (event.key === "Delete") actions.close([{ pane, tab }]);
    else if (event.key === "Enter") actions.select(pane, tab, true);
    else return;
    event.preventDefault();
  }

  function close(event: MouseEvent, tab: Tab): void {
    event.stopPropagation();
    actions.close([{ pane, tab }]);
  }

  function openMenu(event: MouseEvent, id: string): void {
    event.preventDefault();
    setMenu({ id, at: menuPoint(event, event.currentTarget) });
  }

  function gapAt({ currentTarget, clientX }: DragEvent): number {
    const boxes = [...currentTarget.children].map((element) => element.getBoundingClientRect());
    return boxes.filter(({ left, width }) => left + width / 2 < clientX).length;
  }

  function onDrop(event: DragEvent): void {
    const next = tabs.list[gapAt(event)];
    setGap(null);
    drop(event, { pane, before: next ? tabId(next) : null }, actions);
  }

  const hover = (event: DragEvent): void => setGap(acceptsDrag(event) ? gapAt(event) : null);
  const titles = tabs.list.map(tabTitle);
  const menuTab = menu && tabs.list.find((tab) => tabId(tab) === menu.id);
  return (
    <div className={styles.bar} data-active={pane === activePane(grid)}>
      <div
        ref={strip}
        className={styles.strip}
        role="tablist"
        aria-label="Open tabs"
        data-tabs
        onWheel={(event) => event.currentTarget.scrollBy({ left: event.deltaY })}
        onDragEnter={hover}
        onDragOver={hover}
        onDragLeave={(event) => leaves(event) && setGap(null)}
        onDrop={onDrop}
      >
        {tabs.list.map((tab, index) => {
          const [id, title] = [tabId(tab), tabTitle(tab)];
          const path = tab.kind === "file" ? tab.path : undefined;
          const dirty = model.isUnsaved(tab);
          const hasTwin = titles.indexOf(title) !== titles.lastIndexOf(title);
          const afterLast = gap === titles.length && index === gap - 1;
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
              data-gap={gap === index ? "before" : afterLast ? "after" : undefined}
              draggable
              onDragStart={(event) => startTabDrag(event, { pane, tab })}
              onDragEnd={endTabDrag}
              onClick={() => actions.select(pane, tab, true)}
              onDoubleClick={() => actions.pin(pane, tab)}
              onAuxClick={(event) => event.button === 1 && close(event, tab)}
              onContextMenu={(event) => openMenu(event, id)}
              onKeyDown={(event) => onKeyDown(event, tab)}
            >
              <TabIcon tab={tab} />
              <span className={styles.title}>{title}</span>
              <WorktreeBadge path={path} />
              {path && hasTwin && !placeInWorktree(path) && (
                <span className={styles.folder}>{baseName(parentPath(path))}</span>
              )}
              {isDatabaseTab(tab) && <DatabaseTabNote tab={tab} />}
              {dirty && <span className="visually-hidden">(unsaved)</span>}
              {/* A tab may hold no other control, so this is for the pointer, and Delete is for the keyboard. */}
              <span className={styles.close} title="Close" aria-hidden onClick={(event) => close(event, tab)}>
                <X size={13} />
              </span>
            </div>
          );
        })}
      </div>
      {active && canSplit(model, { pane, tab: active }) && (
        <IconButton
          className={styles.split}
          icon={Columns2}
          size={14}
          label="Split right"
          keysOf="pane.split.right"
          onClick={() => actions.split(pane, active, "right")}
        />
      )}
      {menu && menuTab && (
        <CommandMenu
          label={`Tab of ${tabTitle(menuTab)}`}
          at={menu.at}
          groups={menuOf({ pane, tab: menuTab })}
          onClose={() => setMenu(null)}
        />
      )}
    </div>
  );
}
