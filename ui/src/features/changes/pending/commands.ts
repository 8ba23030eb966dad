import type { EditorView } from "@codemirror/view";
import type { Command } from "../../../kit/commands";
import { indexAt } from "../lines/stretches";
import { decide, goToHunk, type Verdict } from "./actions";
import { goToFile } from "./files";
import { placedHunks } from "./pending";

export function pendingCommands(view: EditorView, path: string, files: readonly { path: string }[]): Command[] {
  if (!files.some((file) => file.path === path)) return [];
  const go = (direction: 1 | -1) => (): unknown => goToHunk(view, direction) || goToFile(path, direction);

  /** A key decides only on the hunk that the cursor is in. Elsewhere it first goes to one. */
  const atCursor = (verdict: Verdict) => (): void => {
    const { doc, selection } = view.state;
    const hunks = view.state.field(placedHunks);
    const current = hunks[indexAt(hunks, doc, selection.main.head)];
    if (current) decide(view, verdict, current.hunk.id);
    if (!current || (verdict === "keep" && current.hunk.id !== null)) goToHunk(view, 1);
  };
  return [
    { id: "hunks.nextHunk", title: "Review: Go to Next Hunk", run: go(1) },
    { id: "hunks.previousHunk", title: "Review: Go to Previous Hunk", run: go(-1) },
    { id: "hunks.keep", title: "Review: Keep This Hunk", run: atCursor("keep") },
    { id: "hunks.undo", title: "Review: Undo This Hunk", run: atCursor("undo") },
    { id: "hunks.keepFile", title: "Review: Keep This File", run: () => decide(view, "keep") },
    { id: "hunks.undoFile", title: "Review: Undo This File", run: () => decide(view, "undo") },
  ];
}
