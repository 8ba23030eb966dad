import type { EditorView } from "@codemirror/view";
import type { Command } from "../../kit/commands";
import { openFind } from "./find/find";
import { indentationChoices } from "./indentationChoices";
import { type Mode, previewKind, setMode } from "./modes";
import type { OpenFile } from "./OpenFile";
import { saveOrAsk } from "./saving";
import { ACTIONS } from "./view/actions";

/** For the file in the active pane, whatever is shown of it. */
export function fileCommands(file: OpenFile, pane: string, mode: Mode): Command[] {
  const show = (next: Mode) => () => setMode(pane, file.path, next);
  const commands: Command[] = [
    { id: "file.save", title: "Save", run: () => saveOrAsk(file) },
    { id: "file.revert", title: "Reload File from Disk", run: () => file.revert() },
    ...indentationChoices(file)
      .flat()
      .map(({ title, run }) => ({ id: `indentation.${title}`, title: `Indentation: ${title}`, run })),
  ];
  if (file.stale) {
    commands.push(
      { id: "file.compare", title: "Compare with the File on Disk", run: show("compare") },
      { id: "file.keepMine", title: "Keep Mine over the File on Disk", run: () => file.keepMine() },
    );
  }
  if (previewKind(file.path)) {
    commands.push(
      {
        id: "file.preview",
        title: "Toggle Preview",
        run: show(mode === "preview" ? "text" : "preview"),
      },
      {
        id: "file.previewBeside",
        title: "Open Preview to the Side",
        run: show("both"),
      },
    );
  }
  return commands;
}

/** For the text in the active pane. */
export function textCommands(view: EditorView, readOnly: boolean): Command[] {
  const replace = {
    id: "file.replace",
    title: "Replace",
    run: () => openFind(view, true),
  };
  return [
    { id: "file.find", title: "Find", run: () => openFind(view, false) },
    ...(readOnly ? [] : [replace]),
    ...ACTIONS.filter(({ edits }) => !(edits && readOnly)).map(({ id, title, run }) => ({
      id: `editor.${id}`,
      title,
      ownKeys: true,
      run() {
        view.focus();
        run(view);
      },
    })),
  ];
}
