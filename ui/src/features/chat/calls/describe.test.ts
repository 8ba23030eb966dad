import { expect, test } from "vitest";
import { duration, revealHidden } from "../wording";
import { describeCall, hasFailed } from "./describe";

function entry(name, input, outcome = "done", detail = {}) {
  const call = { id: "a", name, arguments: typeof input === "string" ? input : JSON.stringify(input) };
  if (outcome === "running") return { call, phase: "running", approval: null, startedAt: 1, end: null };
  return { call, phase: "ended", approval: null, startedAt: null, end: { outcome, detail } };
}

const edit = (status, patch = "") => ({ edit: { path: "a.ts", status, added: 1, removed: 0, patch } });

test.each([
  ["Read src/a.ts", entry("read_file", { path: "/project/src/a.ts" })],
  ["Searched deliver(", entry("code_search", { action: "grep", pattern: "deliver(" })],
  ["Listed the workspace", entry("list_dir", { path: "./" })],
  ["Created a.ts", entry("edit_file", { file_path: "./a.ts" }, "done", edit("added"))],
  ["Edited a.ts", entry("edit_file", { file_path: "a.ts" }, "done", edit("modified"))],
  ["Edit a.ts", entry("edit_file", { file_path: "a.ts" }, "failed")],
  ["Deleted a.ts", entry("delete_file", { path: "a.ts" })],
  ["Running make", entry("run_shell", { command: "make" }, "running")],
  ["Ran make", entry("run_shell", { command: "make" }, "failed", { exit_code: 2 })],
  ["Run make", entry("run_shell", { command: "make" }, "denied")],
  ["Run make", entry("run_shell", { command: "make" }, "interrupted")],
  ["Ran make", { ...entry("run_shell", { command: "make" }, "interrupted"), startedAt: 1 }],
  ["Rewound step 3", entry("manage_file_history", { action: "rewind", step: 3 })],
  ["Call launch", entry("launch", {}, "failed")],
  ["Edit a file", entry("edit_file", '{"file_path": "a.ts', "failed")],
  ["Run a command", entry("run_shell", { command: ["make"] }, "failed")],
  ["Read a file", entry("read_file", "null", "failed")],
])("%s", (line, call) => {
  const { verb, subject } = describeCall(call, "/project");
  expect(`${verb} ${subject}`.trim()).toBe(line);
});

test("an edit opens at its first changed line, and a missing file does not open", () => {
  const edited = entry("edit_file", {}, "done", edit("modified", "@@ -7,3 +8,3 @@\n one\n two\n-three\n+3\n"));
  expect(describeCall(edited, "/project").file).toEqual({ path: "a.ts", line: 10 });
  expect(describeCall(entry("read_file", { path: "gone" }, "failed"), "/project").file).toBeNull();
});

test("an exit status is a failure, and a stop is not", () => {
  expect(hasFailed(entry("run_shell", {}, "done", { exit_code: 1 }))).toBe(true);
  expect(hasFailed(entry("run_shell", {}, "interrupted", { exit_code: 130 }))).toBe(false);
});

test("times read shortly", () => {
  expect([7, 2140, 9990, 125_000].map(duration)).toEqual(["7 ms", "2.1 s", "10 s", "2 min 5 s"]);
});

test("characters that would disguise a command are spelled out", () => {
  expect(revealHidden("echo é\u202e\r\n\tok")).toBe("echo é\\u{202e}\\u{d}\n\tok");
});
