import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";

export function showEditor(additions: Extension = []): void {
  const editor = new EditorView({
    parent: document.getElementById("editor") ?? document.body,
    doc: Array.from(
      { length: 100 },
      (_, line) => `export const value${line} = compute("the part with the number", ${line});\n`,
    ).join(""),
    extensions: [
      lineNumbers(),
      history(),
      drawSelection(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.theme({ "&": { height: "100vh" } }),
      EditorView.updateListener.of(({ docChanged }) => {
        // As Belay's title does.
        if (docChanged) document.title = "● Bare";
      }),
      additions,
    ],
  });
  editor.focus();
}
