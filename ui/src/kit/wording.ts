import { formatElapsed } from "./format";

/** How long something took. */
export function duration(milliseconds: number): string {
  if (milliseconds < 100) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 9950) return `${(milliseconds / 1000).toFixed(1)} s`;
  return clock(Math.round(milliseconds / 1000));
}

/** A time that ticks in whole seconds. */
export function clock(seconds: number): string {
  return formatElapsed(seconds * 1000);
}

/** Spells out characters that would hide or reorder part of a command, so that what is approved is what was read. */
export function revealHidden(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}
