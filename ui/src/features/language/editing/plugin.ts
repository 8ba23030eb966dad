import { Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { pressedCommand } from "../../../kit/bindings";
import type { EditorPlugin } from "../../../kit/editorPlugins";
import { documentOf } from "../documents/documents";
import { noteCursorMove } from "../symbols/cursor";
import { bind, COMMANDS, GO_TO_DEFINITION, menuOf, runCodeCommand } from "./commands";
import { completion } from "./completion";
import { diagnostics } from "./diagnostics";
import { formatBeforeSave } from "./formatting";
import { hover } from "./hover";
import { definitionLinks } from "./links";
import { notes } from "./note";
import { occurrences } from "./occurrences";
import { signatureHelp } from "./signature";
import { theme } from "./theme";
import { tooltipRoom } from "./tooltipRoom";

export const plugin: EditorPlugin = (buffer) => {
  const document = documentOf(buffer);
  if (!document) return null;
  const keys = EditorView.domEventHandlers({
    keydown(event, view) {
      const command = pressedCommand(
        COMMANDS.map((one) => bind(one, view, document)),
        event,
      );
      command?.run();
      return command !== undefined;
    },
  });
  return {
    extension: [
      theme,
      tooltipRoom,
      notes,
      Prec.high(keys),
      diagnostics(document),
      completion(document),
      hover(document),
      signatureHelp(document),
      occurrences(document),
      definitionLinks(document, (view) => void runCodeCommand(GO_TO_DEFINITION, view, document)),
      EditorView.updateListener.of(({ selectionSet }) => selectionSet && noteCursorMove()),
    ],
    beforeSave: ({ automatic, signal }) => formatBeforeSave(document, automatic, signal),
    menu: (view) => menuOf(view, document),
  };
};
