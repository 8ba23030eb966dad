import {
  codeFolding,
  foldable,
  foldEffect,
  foldedRanges,
  foldGutter,
  foldService,
  language,
  StreamLanguage,
} from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { type Command, EditorView } from "@codemirror/view";
import { depthOf } from "../indentation";

/** Each line in sight is asked after every key, so the search for its block's end is bounded. */
const LONGEST_BLOCK = 3000;

/** For a language whose grammar knows no blocks: a line folds the deeper ones that follow it. */
function foldByIndentation(state: EditorState, start: number, end: number): { from: number; to: number } | null {
  const grammar = state.facet(language);
  if (grammar && !(grammar instanceof StreamLanguage)) return null;
  const { doc, tabSize } = state;
  const head = doc.lineAt(start);
  const depth = depthOf(head.text, tabSize);
  if (depth === null || head.number === doc.lines) return null;
  let [reached, to, count] = [head.to, head.to, 0];
  for (const line of doc.iterLines(head.number + 1)) {
    const inner = depthOf(line, tabSize);
    if (inner !== null && inner <= depth) break;
    if (++count > LONGEST_BLOCK) return null;
    reached += line.length + 1;
    if (inner !== null) to = reached;
  }
  return to > end ? { from: end, to } : null;
}

/** Folds the innermost block around the cursor that is not folded yet. */
export const foldAtCursor: Command = (view) => {
  const { state } = view;
  const cursor = state.doc.lineAt(state.selection.main.head);
  for (let number = cursor.number; number > Math.max(0, cursor.number - LONGEST_BLOCK); number--) {
    const line = state.doc.line(number);
    const range = foldable(state, line.from, line.to);
    if (!range || range.to < cursor.from) continue;
    let folded = false;
    foldedRanges(state).between(range.from, range.from, (from) => {
      folded ||= from === range.from;
    });
    if (folded) continue;
    // A fold opens again when the cursor is in it.
    view.dispatch({
      selection: number < cursor.number ? { anchor: range.from } : undefined,
      effects: foldEffect.of(range),
    });
    break;
  }
  return true;
};

function marker(open: boolean): HTMLElement {
  const element = document.createElement("span");
  element.className = open ? "cm-foldOpen" : "cm-foldClosed";
  element.title = open ? "Fold" : "Unfold";
  return element;
}

function placeholder(_view: EditorView, unfold: (event: Event) => void): HTMLElement {
  const element = document.createElement("span");
  element.className = "cm-foldPlaceholder";
  element.title = "Unfold";
  element.textContent = "⋯";
  element.onclick = unfold;
  return element;
}

/** Two borders of a turned square. For an SVG picture, WebKit would make a whole document at every start. */
function chevron(colour: string, degrees: number): Record<string, string> {
  return {
    content: '""',
    padding: "2.5px",
    border: `solid ${colour}`,
    borderWidth: "0 1px 1px 0",
    transform: `rotate(${degrees}deg) translate(-1px, -1px)`,
  };
}

export const foldingGutter: Extension = [
  codeFolding({ placeholderDOM: placeholder }),
  foldGutter({ markerDOM: marker }),
  foldService.of(foldByIndentation),
  EditorView.theme({
    ".cm-foldGutter .cm-gutterElement": { width: "16px" },
    ".cm-foldGutter span": {
      display: "flex",
      alignItems: "center",
      justifyContent: "center",
      height: "1.55em",
      padding: "0",
    },
    ".cm-gutters:hover .cm-foldOpen::before": chevron("var(--muted)", 45),
    ".cm-foldClosed::before": chevron("var(--text)", -45),
    ".cm-foldPlaceholder": {
      margin: "0 3px",
      padding: "0 5px",
      border: "none",
      borderRadius: "4px",
      background: "var(--raised)",
      color: "var(--muted)",
    },
  }),
];
