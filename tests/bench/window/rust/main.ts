// The least that CodeMirror does for a key in coloured code: a short text in a pane of Belay's size, with line numbers and a grammar.
import { defaultHighlightStyle, LanguageDescription, type LRLanguage, syntaxHighlighting } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { EditorView } from "@codemirror/view";
import { rustSource } from "../../rustSource";
import { showEditor } from "../page/editor";

const rust = await LanguageDescription.matchLanguageName(languages, "Rust")?.load();
if (!rust) throw new Error("There is no grammar for Rust.");
showEditor(
  [
    (rust.language as LRLanguage).configure({ bufferLength: 128 }),
    syntaxHighlighting(defaultHighlightStyle),
    EditorView.theme({ "&": { width: "760px" }, ".cm-scroller": { font: "12px / 19px monospace", contain: "strict" } }),
  ],
  rustSource("bare", 1000),
);
