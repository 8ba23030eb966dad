import { expect, test, vi } from "vitest";
import { coalesce } from "./coalesce";

test("requests during a run lead to exactly one more", async () => {
  const runs = [];
  const request = coalesce(() => new Promise((finish) => runs.push(finish)));
  request();
  request();
  request();
  expect(runs).toHaveLength(1);
  runs[0]();
  await vi.waitFor(() => expect(runs).toHaveLength(2));
  runs[1]();
  await new Promise((resolve) => setTimeout(resolve));
  expect(runs).toHaveLength(2);
});
