import { expect, test } from "vitest";
import { seeded } from "../../kit/seeded.test-support";
import { markRuns, parseQuery } from "./query";

test.each([
  ["> save ", { kind: "commands", text: "save" }],
  [":", { kind: "line" }],
  [":12", { kind: "line", line: 12 }],
  ["src/a.ts:12:4", { kind: "anything", text: "src/a.ts", line: 12, column: 4 }],
  ["@ total", { kind: "fileSymbols", text: "total" }],
  ["#Cart::add", { kind: "symbols", text: "Cart::add" }],
  ["?--force a.ts:12", { kind: "history", text: "--force a.ts:12", everywhere: false }],
  ["?? ?.name", { kind: "history", text: "?.name", everywhere: true }],
  ["a.ts:", { kind: "anything", text: "a.ts" }],
  ["Theme: dark", { kind: "anything", text: "Theme: dark" }],
])("reads %j", (typed, query) => expect(parseQuery(typed)).toEqual(query));

test("runs join up to the text, and mark exactly the given code points", () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const text = random.text(["a", "/", "é", "🧗"], 12);
    const offset = random.below(4);
    const chosen = [...text].map(() => random.pick([true, false]));
    const runs = markRuns(
      text,
      chosen.flatMap((marked, index) => (marked ? [index + offset] : [])),
      offset,
    );
    expect(runs.map((run) => run.text).join(""), `seed ${seed}`).toBe(text);
    expect(
      runs.flatMap((run) => [...run.text].map(() => run.marked)),
      `seed ${seed}`,
    ).toEqual(chosen);
  }
});
