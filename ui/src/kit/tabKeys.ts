import { isDesktop } from "../api";

/** A browser keeps Ctrl+W and Ctrl+PageDown for its own tabs. */
export const TAB_KEYS = isDesktop
  ? { close: "Mod+W", next: "Ctrl+PageDown", previous: "Ctrl+PageUp" }
  : { close: "Alt+W", next: "Alt+PageDown", previous: "Alt+PageUp" };
