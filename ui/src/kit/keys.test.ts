import { expect, test } from "vitest";
import { formatKeys, matchesKeys } from "./keys";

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
