import { flushSync } from "react-dom";
import { changeSearch, searchFor, searchInFolder } from "../features/search";
import { focusCommitMessage } from "../features/source-control";
import { useActiveEditor } from "../kit/buffers";
import type { Command } from "../kit/commands";
import { type SideView, showView } from "./layout";

const LONGEST_SEED = 500;

/** A hidden pane cannot take the focus, so it is shown first. */
export function revealView(view: SideView): void {
  flushSync(() => showView(view));
}

export function focusView(view: SideView, control = "[aria-activedescendant]"): void {
  revealView(view);
  const element = document.querySelector<HTMLElement>(`[data-view=${view}] ${control}`);
  element?.focus();
  if (element instanceof HTMLInputElement) element.select();
}

/** A selection within one line of the editor becomes the query. */
export function openSearch(replacing = false): void {
  const view = useActiveEditor.getState().editor?.view;
  const { from = 0, to = 0 } = view?.state.selection.main ?? {};
  const selected = view && to - from <= LONGEST_SEED ? view.state.sliceDoc(from, to) : "";
  flushSync(() => {
    if (view?.hasFocus && selected !== "" && !selected.includes("\n")) searchFor(selected);
    if (replacing) changeSearch({ replacing });
  });
  focusView("search", "[name=query]");
}

export function openSearchIn(folder: string): void {
  searchInFolder(folder);
  openSearch();
}

/** With no list to take the focus, the search field does. */
function focusSessions(): void {
  focusView("sessions", "input");
  focusView("sessions");
}

const overTerminal = true;

export const SIDEBAR_COMMANDS: Command[] = [
  { id: "view.explorer", title: "Show Explorer", overTerminal, run: () => focusView("explorer") },
  { id: "view.search", title: "Search in Files", overTerminal, run: () => openSearch() },
  { id: "view.replace", title: "Replace in Files", overTerminal, run: () => openSearch(true) },
  {
    id: "view.sourceControl",
    title: "Show Source Control",
    overTerminal,
    run: focusCommitMessage,
  },
  { id: "view.sessions", title: "Show Sessions", overTerminal, run: focusSessions },
];
