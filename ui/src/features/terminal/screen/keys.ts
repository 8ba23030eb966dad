import { isMac, type KeyPress, matchesKeys } from "../../../kit/keys";

export type ScreenAction = "find" | "copy" | "paste";

export interface ScreenState {
  selected: boolean;
  /** A program such as vim has the whole screen. */
  takenOver: boolean;
  /** There is no program to send a key to. */
  readOnly: boolean;
}

export type Platform = "mac" | "windows" | "other";

const PLATFORM: Platform = isMac ? "mac" : navigator.platform.startsWith("Win") ? "windows" : "other";

/** What a key does to the screen itself, in place of reaching its program. */
export function screenAction(press: KeyPress, state: ScreenState, platform: Platform = PLATFORM): ScreenAction | null {
  const mac = platform === "mac";
  const is = (keys: string): boolean => matchesKeys(keys, press, mac);
  if (is("Mod+F") && (mac || !state.takenOver)) return "find";
  if (mac) return null;
  const plainKeys = platform === "windows" || state.readOnly;
  if (is("Ctrl+Shift+C") || (plainKeys && state.selected && is("Ctrl+C"))) return "copy";
  return is("Ctrl+Shift+V") || (plainKeys && is("Ctrl+V")) ? "paste" : null;
}
