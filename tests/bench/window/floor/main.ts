// The bare page with what Belay's cannot do without, and none of its own code: React, two fonts and one grammar.
import { defaultHighlightStyle, LanguageDescription, syntaxHighlighting } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { EditorView } from "@codemirror/view";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { showEditor } from "../page/editor";

const style = { position: "fixed", top: 0, right: 0, font: '13px "Inter"' };
createRoot(document.body.appendChild(document.createElement("div"))).render(createElement("p", { style }, "Bare"));

showEditor([
  (await LanguageDescription.matchLanguageName(languages, "TypeScript")?.load()) ?? [],
  syntaxHighlighting(defaultHighlightStyle),
  EditorView.theme({ ".cm-scroller": { font: '12px / 19px "JetBrains Mono"' } }),
]);
