import { expect, test } from "vitest";
import { linkTarget } from "./links";

test.each([
  ["https://example.com/a?b#c", { kind: "web" }],
  ["src/main.rs", { kind: "file", path: "src/main.rs" }],
  ["./my%20notes.md#intro", { kind: "file", path: "my notes.md" }],
  ["src/main.rs:12:4", { kind: "file", path: "src/main.rs", line: 12 }],
  ["/project/src/main.rs#L7-L9", { kind: "file", path: "src/main.rs", line: 7 }],
  ["javascript:void(0)", null],
  ["data:text/html,hello", null],
  ["//example.com/a", null],
  ["/elsewhere/a.txt", null],
  ["../a.txt", null],
  ["#section", null],
  ["", null],
])("%s", (href, target) => {
  expect(linkTarget(href, "/project")).toEqual(target);
});
