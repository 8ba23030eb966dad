import { expect, test } from "vitest";
import { leadIn } from "./leadIn";

test.each([
  ["a short line stays whole", "  git push --force ", "origin", "git push --force "],
  ["a long sequel leaves less, cut between words", "git push --force-with-lease to ", "x".repeat(60), "…to "],
  ["a long word is cut within", `${"a".repeat(40)}bc `, "x".repeat(60), `…${"a".repeat(12)}bc `],
  ["wide characters count twice, and stay whole", "😀".repeat(40), "x".repeat(60), `…${"😀".repeat(7)}`],
])("%s", (_name, before, rest, expected) => {
  expect(leadIn(before, rest, 40)).toBe(expected);
});
