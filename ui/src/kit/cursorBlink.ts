import type { Extension } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";

const PHASE_MS = 600;
/** As in GTK, it rests about ten seconds after its last move. Each blink wakes three processes. */
const PHASES = 16;
const DARK = "data-cursor-dark";

const blinking = ViewPlugin.define((view) => {
  let timer: ReturnType<typeof setTimeout> | undefined;

  function enter(phase: number): void {
    clearTimeout(timer);
    view.scrollDOM.toggleAttribute(DARK, phase % 2 === 1);
    if (phase < PHASES && view.hasFocus) timer = setTimeout(() => enter(phase + 1), PHASE_MS);
  }

  return {
    update({ selectionSet, docChanged, focusChanged }) {
      if (selectionSet || docChanged || focusChanged) enter(0);
    },
    destroy: () => enter(PHASES),
  };
});

/** CodeMirror's own blink is an animation. While one runs the browser makes every frame, and a key waits for the next. */
export const cursorBlink: Extension = [
  blinking,
  EditorView.theme({
    ".cm-cursorLayer": { animation: "none !important" },
    [`.cm-scroller[${DARK}] > .cm-cursorLayer`]: { opacity: "0" },
  }),
];
