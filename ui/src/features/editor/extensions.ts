import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, redo } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  dropCursor,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  rectangularSelection,
} from "@codemirror/view";
import { editorTheme } from "../../kit/editorTheme";
import { highlighter, loadLanguage } from "../../kit/syntax";
import { detectIndentation } from "./indentation";
import type { OpenFile } from "./OpenFile";

const LINES_TO_SAMPLE = 500;

/** Go to Line belongs to Spotlight. */
const WINDOW_KEYS = new Set(["Mod-g", "Mod-Alt-g"]);

const language = new Compartment();
const prepared = new WeakSet<OpenFile>();

export function editorExtensions(path: string): Extension {
  return [
    lineNumbers(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    drawSelection(),
    dropCursor(),
    rectangularSelection(),
    history(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    search({ top: true }),
    syntaxHighlighting(highlighter),
    language.of([]),
    editorTheme,
    EditorState.allowMultipleSelections.of(true),
    EditorState.phrases.of({
      next: "Next",
      previous: "Previous",
      all: "Select all",
      "match case": "Match case",
      regexp: "Regex",
      "by word": "Whole word",
      replace: "Replace",
      "replace all": "Replace all",
    }),
    EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
    EditorView.contentAttributes.of({ "aria-label": `Text of ${path}`, tabindex: "0" }),
    keymap.of([
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap.filter((binding) => !WINDOW_KEYS.has(binding.key ?? "")),
      ...historyKeymap,
      { key: "Mod-Shift-z", run: redo },
      indentWithTab,
    ]),
  ];
}

/** Loads the file's grammar, the first time that it is shown. */
export async function prepareLanguage(file: OpenFile): Promise<void> {
  const text = file.state?.doc;
  if (!text || prepared.has(file)) return;
  prepared.add(file);
  const unit = indentUnit.of(detectIndentation(text.iterLines(1, Math.min(text.lines, LINES_TO_SAMPLE) + 1)));
  file.dispatch({ effects: language.reconfigure([unit, (await loadLanguage(file.path)) ?? []]) });
}
