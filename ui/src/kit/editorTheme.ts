import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { cursorBlink } from "./cursorBlink";

const control = {
  height: "var(--control)",
  margin: "2px 4px 2px 0",
  padding: "0 8px",
  border: "1px solid var(--line-strong)",
  borderRadius: "var(--radius)",
  background: "transparent",
  font: "12px var(--font-ui)",
};

/** Every colour is a token, so one theme serves dark and light. */
const look = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", background: "var(--surface)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12px / 20px var(--font-mono)", fontVariantLigatures: "none" },
  ".cm-content": { padding: "8px 0 40vh" },
  ".cm-line": { padding: "0 16px 0 4px" },
  ".cm-cursor, .cm-dropCursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "52px", padding: "0 14px 0 12px" },
  ".cm-activeLine": { backgroundColor: "var(--hover)" },
  ".cm-activeLineGutter": { background: "var(--hover)", color: "var(--text)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },
  ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": {
    background: "transparent",
    boxShadow: "inset 0 0 0 1px var(--line-strong)",
    borderRadius: "2px",
  },
  "&.cm-focused .cm-nonmatchingBracket": { background: "var(--removed-mark)" },
  ".cm-searchMatch": { background: "color-mix(in srgb, var(--accent) 18%, transparent)", borderRadius: "2px" },
  ".cm-searchMatch-selected": { boxShadow: "0 0 0 1px var(--accent)" },
  ".cm-specialChar": { color: "var(--removed)" },
  ".cm-panels": { zIndex: "1", background: "var(--surface)", color: "var(--text)" },
  ".cm-panels-top": { borderBottom: "1px solid var(--line)" },
  ".cm-panel.cm-search": { padding: "4px 32px 4px 12px" },
  ".cm-panel.cm-search .cm-textfield": { ...control, width: "200px" },
  ".cm-panel.cm-search .cm-button": { ...control, borderColor: "var(--line)" },
  ".cm-panel.cm-search .cm-button:hover": { background: "var(--raised)" },
  ".cm-panel.cm-search label": { margin: "0 0 0 8px", color: "var(--muted)", fontSize: "12px" },
  ".cm-panel.cm-search input[type=checkbox]": {
    marginRight: "4px",
    accentColor: "var(--accent)",
    verticalAlign: "-2px",
  },
  ".cm-panel.cm-search [name=close]": {
    top: "6px",
    width: "var(--control)",
    height: "var(--control)",
    color: "var(--muted)",
    fontSize: "16px",
    textAlign: "center",
  },
  ".cm-panels-bottom": { borderTop: "1px solid var(--line)" },
  ".cm-tooltip": {
    border: "1px solid var(--line-strong)",
    borderRadius: "8px",
    background: "var(--surface)",
    boxShadow: "var(--shadow)",
    color: "var(--text)",
  },
  ".cm-tooltip-section:not(:first-child)": { borderTop: "1px solid var(--line)" },
});

export const editorTheme: Extension = [look, cursorBlink];

export function textStyle(family: string, size: number): Extension {
  const names = family.split(",").map((name) => name.replace(/["'\\;{}]/g, "").trim());
  const quoted = names.filter(Boolean).map((name) => (/^(ui-)?monospace$/.test(name) ? name : `"${name}"`));
  const font = `${size}px / ${Math.round(size * 1.55)}px ${[...quoted, "var(--font-mono)"].join(", ")}`;
  return EditorView.theme({
    "&.cm-editor .cm-scroller": { font, fontVariantLigatures: "none" },
    "&.cm-editor .cm-tooltip-autocomplete > ul": { font, fontVariantLigatures: "none" },
  });
}
