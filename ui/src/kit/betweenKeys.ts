import { afterPaint } from "./drawn";

/** A longer gap than this ends a run of keys. */
const PAUSE_MS = 300;
/** With much more, a reply would be seen to arrive in jumps. */
const LONGEST_WAIT_MS = 250;
/** A painted frame is still to be rastered and put on the screen, by threads that need the same cores. */
const TO_THE_SCREEN_MS = 16;

const waiting = new Set<() => void>();
let waitingSince = 0;
/** Set while the user is typing. */
let pause: ReturnType<typeof setTimeout> | undefined;

/**
 * For what the user did not just ask for. It runs at once unless they are typing. Then it is gathered, and runs at a pause,
 * or just after a key has been painted, when the next one is furthest away.
 */
export function betweenKeys(work: () => void): void {
  if (pause === undefined) {
    work();
    return;
  }
  if (waiting.size === 0) waitingSince = performance.now();
  waiting.add(work);
}

function catchUp(): void {
  // One that throws holds up no other, and React still draws them all as one.
  for (const work of waiting) queueMicrotask(work);
  waiting.clear();
}

function endTyping(): void {
  clearTimeout(pause);
  pause = undefined;
  catchUp();
}

function hearKey({ key, target, ctrlKey, metaKey }: KeyboardEvent): void {
  if (key === "Shift") return;
  const isInText = target instanceof Element && target.matches("input, textarea, [contenteditable=true]");
  const isLetter = key?.length === 1 || key === "Backspace" || key === "Process";
  // Any other key may be a command, whose effect is awaited.
  if (!isInText || !isLetter || ctrlKey || metaKey) {
    endTyping();
    return;
  }
  clearTimeout(pause);
  pause = setTimeout(endTyping, PAUSE_MS);
  if (waiting.size > 0 && performance.now() - waitingSince >= LONGEST_WAIT_MS) {
    void afterPaint().then(() => setTimeout(catchUp, TO_THE_SCREEN_MS));
  }
}

addEventListener("keydown", hearKey, true);
addEventListener("pointerdown", endTyping, true);
