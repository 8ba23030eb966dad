import { expect, test } from "vitest";
import { screenAction } from "./keys";

const press = (key: string, modifiers: object = { ctrlKey: true }) => ({
  ...{ key, code: `Key${key.toUpperCase()}`, ctrlKey: false, metaKey: false, altKey: false, shiftKey: false },
  ...modifiers,
});
const idle = { selected: false, takenOver: false, readOnly: false };
const selected = { ...idle, selected: true };

test("Ctrl+C interrupts, unless it is how the platform copies a selection", () => {
  expect(screenAction(press("c"), selected, "other")).toBeNull();
  expect(screenAction(press("c"), selected, "mac")).toBeNull();
  expect(screenAction(press("c"), idle, "windows")).toBeNull();
  expect(screenAction(press("c"), selected, "windows")).toBe("copy");
  expect(screenAction(press("c"), { ...selected, readOnly: true }, "other")).toBe("copy");
});

test("a full-screen program keeps Ctrl+F", () => {
  const takenOver = { ...idle, takenOver: true };
  expect(screenAction(press("f"), idle, "other")).toBe("find");
  expect(screenAction(press("f"), takenOver, "other")).toBeNull();
  expect(screenAction(press("f"), idle, "mac")).toBeNull();
  expect(screenAction(press("f", { metaKey: true }), takenOver, "mac")).toBe("find");
});
