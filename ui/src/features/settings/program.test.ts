import { expect, test } from "vitest";
import { commandLine, readPairs, readProgram, splitWords, textOf } from "./program";

test("any words come back from their line", () => {
  const words = ["C:\\Program Files\\node.exe", "", "it's", `{"a": "it's"}`, "--x=$HOME", "a\\"];
  expect(splitWords(commandLine({ command: words[0], args: words.slice(1) }))).toEqual(words);
  expect(splitWords(`  npx --root="a b"  'c'd `)).toEqual(["npx", "--root=a b", "cd"]);
  expect(splitWords(`npx "a`)).toBeNull();
});

test("a pair is split at its first sign", () => {
  expect(readPairs('A=b=c\n\n B = "d e"\nC=', "=")).toEqual({ A: "b=c", B: "d e", C: "" });
  expect(readPairs("X-Site: https://a.test", ":")).toEqual({ "X-Site": "https://a.test" });
  expect(readPairs("no sign", "=")).toBeNull();
});

test("a value of several lines survives an edit of the command", () => {
  const saved = { command: "a", env: { KEY: "one\ntwo" } };
  const { program, complaints } = readProgram({ ...textOf(saved), line: "b c" }, saved);
  expect(complaints).toEqual({});
  expect(program).toEqual({ command: "b", args: ["c"], env: saved.env });
});
