export const isMac: boolean = /Mac|iPhone|iPad/.test(navigator.platform);

export type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

const MAC_LABELS: Record<string, string> = { Mod: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧", Enter: "↩" };
const OTHER_LABELS: Record<string, string> = { Mod: "Ctrl" };
const SHARED_LABELS: Record<string, string> = {
  Escape: "Esc",
  Plus: "+",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

/** "Mod+Shift+P" as this platform writes it. A space parts two keys that are pressed in turn. */
export function formatKeys(keys: string, mac: boolean = isMac): string {
  if (keys.includes(" "))
    return keys
      .split(" ")
      .map((one) => formatKeys(one, mac))
      .join(", ");
  const labels = mac ? MAC_LABELS : OTHER_LABELS;
  return keys
    .split("+")
    .map((part) => labels[part] ?? SHARED_LABELS[part] ?? part)
    .join(mac ? "" : " ");
}

/** What a US keyboard has at these positions. */
const POSITIONS: Record<string, string> = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
};

function nameOfKey({ key, code, shiftKey }: KeyPress): string {
  if (key === " " || code === "Space") return "Space";
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const position = POSITIONS[code] ?? /^Digit(\d)$/.exec(code)?.[1];
  if (/^[!-~]$/.test(key)) return (shiftKey && position) || (key === "+" ? "Plus" : key);
  // Option on macOS and non-Latin layouts type another character, so the key's position decides.
  return position ?? /^Key(.)$/.exec(code)?.[1] ?? key;
}

/** Keys that are pressed in turn match no single press. */
export function matchesKeys(keys: string, press: KeyPress, mac: boolean = isMac): boolean {
  if (keys === "" || keys.includes(" ")) return false;
  const parts = keys.split("+");
  const key = (parts.pop() ?? "").toLowerCase();
  const has = (modifier: string): boolean => parts.includes(modifier);
  if (press.metaKey !== (mac && has("Mod"))) return false;
  if (press.ctrlKey !== (has("Ctrl") || (!mac && has("Mod")))) return false;
  if (press.altKey !== has("Alt") || press.shiftKey !== has("Shift")) return false;
  if (press.key.toLowerCase() === key || nameOfKey(press).toLowerCase() === key) return true;
  // Most layouts put another character on this key.
  return key === "`" ? press.code === "Backquote" : key === "-" && press.key === "_";
}

const NAMED_KEYS = [
  ...["Enter", "Escape", "Tab", "Space", "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown", "Plus"],
  ...["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
  ...Array.from({ length: 24 }, (_, index) => `F${index + 1}`),
];

function readStroke(text: string, mac: boolean): string | null {
  const parts = text.toLowerCase().split("+");
  const last = parts.pop() ?? "";
  const key = /^[!-~]$/.test(last)
    ? last.toUpperCase()
    : NAMED_KEYS.find((name) => [last, `arrow${last}`, last === "esc" && "escape"].includes(name.toLowerCase()));
  const names: Record<string, string> = {
    ctrl: mac ? "Ctrl" : "Mod",
    mod: "Mod",
    cmd: "Mod",
    alt: "Alt",
    shift: "Shift",
  };
  const held = parts.map((part) => (Object.hasOwn(names, part) ? names[part] : null));
  if (!key || held.includes(null)) return null;
  return [...["Ctrl", "Mod", "Alt", "Shift"].filter((name) => held.includes(name)), key].join("+");
}

/** The one spelling of keys, however they were written, or null if the text names none. */
export function readKeys(text: string, mac: boolean = isMac): string | null {
  const strokes = (text.match(/\S+/g) ?? []).map((stroke) => readStroke(stroke, mac));
  return strokes.length > 2 || strokes.includes(null) ? null : strokes.join(" ");
}

/** The keys that match a press. Null for a modifier alone, and for a key that cannot be bound. */
export function keysOfPress(press: KeyPress, mac: boolean = isMac): string | null {
  if (press.metaKey && !mac) return null;
  const held = [press.ctrlKey && "Ctrl", press.metaKey && "Mod", press.altKey && "Alt", press.shiftKey && "Shift"];
  return readStroke([...held.filter(Boolean), nameOfKey(press)].join("+"), mac);
}

/** Whether a text field or a list would take these keys for itself. */
export function areTyping(keys: string): boolean {
  return !/^(\S*(Mod|Ctrl|Alt)\+|(Shift\+)?F\d)/.test(keys);
}
