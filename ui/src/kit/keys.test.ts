import { expect, test } from "vitest";
import { areTyping, formatKeys, keysOfPress, matchesKeys, readKeys } from "./keys";

const press = (key, code, modifiers = {}) => ({
  key,
  code,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...modifiers,
});

test("Mod is Command on macOS and Control elsewhere", () => {
  expect(matchesKeys("Mod+P", press("p", "KeyP", { metaKey: true }), true)).toBe(true);
  expect(matchesKeys("Mod+P", press("p", "KeyP", { ctrlKey: true }), true)).toBe(false);
  expect(matchesKeys("Mod+P", press("p", "KeyP", { ctrlKey: true }), false)).toBe(true);
  expect(formatKeys("Mod+Shift+P", true)).toBe("⌘⇧P");
  expect(formatKeys("Mod+Shift+P", false)).toBe("Ctrl Shift P");
});

test("an extra modifier is another key", () => {
  expect(matchesKeys("Mod+P", press("P", "KeyP", { ctrlKey: true, shiftKey: true }), false)).toBe(false);
});

test("the position decides only when the layout types no Latin letter", () => {
  expect(matchesKeys("Mod+S", press("ы", "KeyS", { ctrlKey: true }), false)).toBe(true);
  expect(matchesKeys("Mod+Alt+B", press("∫", "KeyB", { metaKey: true, altKey: true }), true)).toBe(true);
  expect(matchesKeys("Mod+S", press("o", "KeyS", { ctrlKey: true }), false)).toBe(false);
});

test("the key left of 1 is the backquote, whatever it types", () => {
  expect(matchesKeys("Ctrl+Shift+`", press("~", "Backquote", { ctrlKey: true, shiftKey: true }), false)).toBe(true);
  expect(matchesKeys("Ctrl+`", press("Dead", "Backquote", { ctrlKey: true }), true)).toBe(true);
  expect(matchesKeys("Ctrl+`", press("~", "Backquote", { ctrlKey: true, shiftKey: true }), false)).toBe(false);
});

test.each([
  ["Mod+Shift+[", press("{", "BracketLeft", { ctrlKey: true, shiftKey: true }), false],
  ["Mod+Shift+7", press("/", "Digit7", { ctrlKey: true, shiftKey: true }), false],
  ["Mod+Shift+Space", press(" ", "Space", { ctrlKey: true, shiftKey: true }), false],
  ["Mod+Plus", press("+", "NumpadAdd", { ctrlKey: true }), false],
  ["Mod+S", press("ы", "KeyS", { ctrlKey: true }), false],
  ["Mod+Alt+/", press("÷", "Slash", { metaKey: true, altKey: true }), true],
  ["Ctrl+Mod+ArrowLeft", press("ArrowLeft", "ArrowLeft", { ctrlKey: true, metaKey: true }), true],
])("a press that is recorded as %s matches it", (keys, pressed, mac) => {
  expect(keysOfPress(pressed, mac)).toBe(keys);
  expect(matchesKeys(keys, pressed, mac)).toBe(true);
});

test("a modifier alone and the Windows key are no keys", () => {
  expect(keysOfPress(press("Control", "ControlLeft", { ctrlKey: true }), false)).toBeNull();
  expect(keysOfPress(press("e", "KeyE", { metaKey: true }), false)).toBeNull();
});

test("written keys are read in any case and order, and nonsense is not", () => {
  expect(readKeys("shift+ctrl+p", false)).toBe("Mod+Shift+P");
  expect(readKeys(" cmd+k  ctrl+left ", true)).toBe("Mod+K Ctrl+ArrowLeft");
  expect(readKeys("", false)).toBe("");
  for (const text of ["Hyper+P", "Ctrl+", "Ctrl+Banana", "A B C", "constructor+A"]) expect(readKeys(text)).toBeNull();
});

test("keys type unless they have a modifier or are a function key", () => {
  expect(["F", "Shift+F", "Enter", "F2", "Shift+F2", "Alt+F"].filter(areTyping)).toEqual(["F", "Shift+F", "Enter"]);
});
