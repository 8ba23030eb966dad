import { afterAll, expect, test, vi } from "vitest";
import { boundStyleCache } from "./styleCache";

afterAll(() => vi.restoreAllMocks());

test("a style sheet changes after many elements have, but not twice in a row, nor while a wheel turns", async () => {
  vi.spyOn(navigator, "vendor", "get").mockReturnValue("Apple Computer, Inc.");
  const clock = vi.spyOn(performance, "now");
  boundStyleCache();
  const { sheet } = document.head.querySelector("style");
  const changed = vi.spyOn(sheet, "insertRule");
  async function changesAfter(elements: number, time: number): Promise<number> {
    clock.mockReturnValue(time);
    for (let count = 0; count < elements; count++) document.body.appendChild(document.createElement("p")).remove();
    await new Promise((resolve) => setTimeout(resolve));
    return changed.mock.calls.length;
  }

  expect(await changesAfter(100, 0)).toBe(0);
  expect(await changesAfter(1000, 0)).toBe(1);
  expect(await changesAfter(1000, 1000)).toBe(1);
  clock.mockReturnValue(5000);
  dispatchEvent(new Event("wheel"));
  expect(await changesAfter(1, 5100)).toBe(1);
  expect(await changesAfter(1, 6000)).toBe(2);
  expect(sheet.cssRules).toHaveLength(0);
});
