import { expect, test } from "vitest";
import { describe, fromCargo, NONE, settle } from "./tally";

test("the results of all of cargo's test binaries add up", () => {
  const output = [
    "test reads_a_test result: ok. 9 passed; 9 failed; 9 ignored ... ok",
    "test result: ok. 12 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.01s",
    "test result: FAILED. 3 passed; 2 failed; 0 ignored; 0 measured; 0 filtered out; finished in 1.20s",
  ].join("\n");
  expect(describe(fromCargo(output))).toBe("15 passed, 2 failed, 1 skipped");
});

test("cargo's failures are named, each with its reason", () => {
  const output =
    "failures:\n\n---- a::one stdout ----\n\npanicked\nleft: 1\n\n---- two stdout ----\nno\n\n\nfailures:\n    a::one\n";
  expect(fromCargo(output).failures).toEqual(["a::one\n    panicked\n    left: 1", "two\n    no"]);
});

test("a runner that crashes or finds no test has failed", () => {
  expect(settle({ ...NONE, passed: 4 }, 101)).toEqual({ passed: 4, failed: 1, skipped: 0 });
  expect(settle(NONE, 0).failed).toBe(1);
  expect(settle({ ...NONE, failed: 3 }, 1).failed).toBe(3);
  expect(settle({ ...NONE, passed: 4 }, 0).failed).toBe(0);
});
