import { setCaretBlinks } from "../api";

/** The editor's drawn cursor has stopped by then too. */
const REST_AFTER_MS = 10_000;

/** The web view's caret, in whichever field it is, stops blinking while the user does nothing. */
export function restCaretWhenIdle(): void {
  let resting: boolean | undefined;
  let composing = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function rest(): Promise<void> {
    resting = true;
    const stopped = await setCaretBlinks(false);
    if (stopped && resting && !composing) showCaret();
  }

  function wake(event: Event): void {
    composing = event instanceof InputEvent || event instanceof KeyboardEvent ? event.isComposing : false;
    if (resting !== false) void setCaretBlinks(true);
    resting = false;
    clearTimeout(timer);
    timer = setTimeout(rest, REST_AFTER_MS);
  }
  for (const type of ["keydown", "input", "pointerdown", "focusin"]) addEventListener(type, wake, true);
}

/** It may have stopped while hidden. WebKit shows a caret that is placed anew, but not one that is placed where it is. */
function showCaret(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  const { selectionStart, selectionEnd } = field;
  if (selectionStart === null || selectionStart !== selectionEnd) return;
  getSelection()?.removeAllRanges();
  field.setSelectionRange(selectionStart, selectionEnd);
}
