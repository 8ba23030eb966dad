import { expect, test } from "vitest";
import { shortCount } from "./format";
import { dollars, parseTokens, percent } from "./usage";

test("rounding never hides that there is something, or something missing", () => {
  expect([0, 1, 500, 999, 1000, 2000].map((part) => percent(part, 1000))).toEqual([
    "0%",
    "1%",
    "50%",
    "99%",
    "100%",
    "100%",
  ]);
  expect([0, 0.00001, 0.0042, 12.5].map(dollars)).toEqual(["$0.00", "<$0.0001", "$0.0042", "$12.50"]);
  expect([840, 1240, 999_999].map(shortCount)).toEqual(["840", "1.2k", "1M"]);
});

test("a window is read as people write it", () => {
  expect(["32768", " 32,768 ", "200K", "1.5m"].map(parseTokens)).toEqual([32_768, 32_768, 200_000, 1_500_000]);
  expect(["", "k", "-4", "32.768", "lots"].map(parseTokens)).toEqual([null, null, null, null, null]);
});
