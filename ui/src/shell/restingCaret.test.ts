import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { setCaretBlinks } from "../api";
import { restCaretWhenIdle } from "./restingCaret";

vi.mock("../api", () => ({ setCaretBlinks: vi.fn(async () => true) }));

const field = document.body.appendChild(document.createElement("textarea"));
const placed = vi.spyOn(field, "setSelectionRange");
const press = (isComposing = false) => field.dispatchEvent(new KeyboardEvent("keydown", { isComposing }));

beforeAll(() => {
  vi.useFakeTimers();
  restCaretWhenIdle();
  field.value = "some text";
  field.focus();
});
afterAll(() => vi.useRealTimers());
beforeEach(async () => {
  field.setSelectionRange(4, 4);
  await vi.runAllTimersAsync();
  vi.clearAllMocks();
});

test("the caret blinks until ten seconds after the last key, and is then shown where it was", async () => {
  press();
  await vi.advanceTimersByTimeAsync(9000);
  press();
  await vi.advanceTimersByTimeAsync(9000);
  expect(setCaretBlinks.mock.calls).toEqual([[true]]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(setCaretBlinks.mock.calls).toEqual([[true], [false]]);
  expect(placed.mock.calls).toEqual([[4, 4]]);
});

test.each([
  ["an unfinished composition", true, 4],
  ["a selection", false, 9],
])("it comes to rest without touching %s", async (_, isComposing, end) => {
  field.setSelectionRange(4, end);
  placed.mockClear();
  press(isComposing);
  await vi.runAllTimersAsync();
  expect(setCaretBlinks).toHaveBeenLastCalledWith(false);
  expect(placed).not.toHaveBeenCalled();
});
