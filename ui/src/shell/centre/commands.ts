import { flushSync } from "react-dom";
import type { Command } from "../../kit/commands";
import { copyPathCommands } from "../../kit/copyPath";
import { isAbsolute } from "../../kit/format";
import type { TabInPane } from "./actions";
import { activePane, panesIn, type Side, shownTab, tabsOf } from "./grid";
import { hasText, neighbour, type Tab } from "./tabs";
import type { TabsModel } from "./useTabs";

export function focusTabOf(pane: string): void {
  document.querySelector<HTMLElement>(`[data-pane=${pane}] [data-tabs] [aria-selected=true]`)?.focus();
}

/** A tab that is not a file's cannot show twice, so it needs another to stay behind. */
export function canSplit({ grid }: TabsModel, { pane, tab }: TabInPane): boolean {
  return tab.kind === "file" || tabsOf(grid, pane).list.length > 1;
}

/** What can be done with one tab, in the groups of its menu. */
export function tabCommands(
  workspace: string,
  model: TabsModel,
  { pane, tab }: TabInPane,
  onReveal: (path: string) => void,
): Command[][] {
  const { grid, actions } = model;
  const { list } = tabsOf(grid, pane);
  const panes = panesIn(grid.root);

  function closer(id: string, title: string, tabs: Tab[]): Command[] {
    const run = (): void => actions.close(tabs.map((doomed) => ({ pane, tab: doomed })));
    return tabs.length > 0 ? [{ id: `tab.${id}`, title, run }] : [];
  }
  function splitter(side: Side, title: string): Command[] {
    const run = (): void => actions.split(pane, tab, side);
    return canSplit(model, { pane, tab }) ? [{ id: `pane.split.${side}`, title, run }] : [];
  }
  function mover(step: number, title: string, name: string): Command[] {
    const other = panes[panes.indexOf(pane) + step];
    const target = other ? { pane: other } : ({ pane, side: step > 0 ? "right" : "left" } as const);
    const run = (): void => actions.place(tab, target, pane);
    return other || list.length > 1 ? [{ id: `tab.${name}`, title, run }] : [];
  }

  const path = tab.kind === "file" ? tab.path : null;
  const others = list.filter((other) => other !== tab);
  const saved = list.filter((other) => !model.isUnsaved(other));
  return [
    [
      ...closer("close", "Close Tab", [tab]),
      ...closer("closeOthers", "Close Other Tabs", others),
      ...closer("closeRight", "Close Tabs to the Right", list.slice(list.indexOf(tab) + 1)),
      ...closer("closeSaved", "Close Saved Tabs", saved),
      ...closer("closePane", "Close Pane", panes.length > 1 ? list : []),
      {
        id: "tab.closeAll",
        title: "Close All Tabs",
        run: () => actions.close(panes.flatMap((id) => tabsOf(grid, id).list.map((one) => ({ pane: id, tab: one })))),
      },
    ],
    [
      ...(path === null ? [] : copyPathCommands(workspace, [path])),
      ...(path === null || isAbsolute(path)
        ? []
        : [{ id: "tab.reveal", title: "Reveal in Explorer", run: () => onReveal(path) }]),
    ],
    [
      ...splitter("right", "Split Right"),
      ...splitter("bottom", "Split Down"),
      ...mover(1, "Move Tab to the Next Pane", "moveOn"),
      ...mover(-1, "Move Tab to the Previous Pane", "moveBack"),
    ],
  ];
}

/** The ways from one tab, pane or place to another. */
export function travelCommands({ grid, actions }: TabsModel): Command[] {
  const pane = activePane(grid);
  const panes = panesIn(grid.root);
  const active = shownTab(grid);
  const commands: Command[] = [
    { id: "go.back", title: "Go Back", run: () => actions.go("back") },
    {
      id: "go.forward",
      title: "Go Forward",
      run: () => actions.go("forward"),
    },
    { id: "tab.reopen", title: "Reopen Closed Tab", run: actions.reopen },
  ];
  if (!active) return commands;

  const step = (by: number): void => actions.select(pane, neighbour(tabsOf(grid), by) ?? active, true);
  function focus(id: string): void {
    const tab = shownTab(grid, id);
    if (tab) flushSync(() => actions.select(id, tab, true));
    if (!hasText(tab)) focusTabOf(id);
  }
  commands.push(
    { id: "tab.next", title: "Next Tab", repeats: true, run: () => step(1) },
    { id: "tab.previous", title: "Previous Tab", repeats: true, run: () => step(-1) },
    ...panes.map((id, index) => ({
      id: `pane.focus.${index + 1}`,
      title: panes.length === 1 ? "Focus the Editor" : `Focus Pane ${index + 1}`,
      overTerminal: true,
      run: () => focus(id),
    })),
  );
  if (panes.length > 1) commands.push({ id: "pane.even", title: "Even Out the Panes", run: () => actions.resize() });
  return commands;
}
