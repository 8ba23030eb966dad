import type { EditorView } from "@codemirror/view";
import { keysOf } from "../../../kit/bindings";
import type { Command } from "../../../kit/commands";
import { showToast, showWireError } from "../../../kit/toast";
import type { Feed } from "../view/Feed";
import { type Base, base } from "./base";
import { changeAtCursor, goToChange, revertChange, togglePeek } from "./peek";

export function gitCommands(view: EditorView, feed: Feed<Base>): Command[] {
  const go = (direction: 1 | -1, peeking: boolean) => async (): Promise<void> => {
    await feed.settled();
    base.catchUp(view, feed);
    if (goToChange(view, direction, peeking)) return;
    if (feed.error) showWireError(feed.error);
    else showToast({ message: feed.value ? "This file has no unstaged changes" : "Git does not track this file" });
  };
  function revert(): void {
    const span = changeAtCursor(view.state);
    if (span) revertChange(view, span);
    else showToast({ message: "The cursor is not in a change" });
  }
  return [
    { id: "git.nextChange", title: "Git: Go to Next Change", run: go(1, false) },
    { id: "git.previousChange", title: "Git: Go to Previous Change", run: go(-1, false) },
    { id: "git.peekNext", title: "Git: Show Next Change", run: go(1, true) },
    { id: "git.peekPrevious", title: "Git: Show Previous Change", run: go(-1, true) },
    ...(view.state.readOnly ? [] : [{ id: "git.revert", title: "Git: Revert Change", run: revert }]),
  ];
}

export function gitMenu(view: EditorView): Command[] {
  const span = changeAtCursor(view.state);
  if (!span) return [];
  const show = (): void => togglePeek(view, view.state.selection.main.head);
  return [
    { id: "git.peek", title: "Compare Change", keys: keysOf("git.peekNext"), run: show },
    ...(view.state.readOnly ? [] : [{ id: "git.revert", title: "Revert Change", run: () => revertChange(view, span) }]),
  ];
}
