import { expect, test } from "vitest";
import { duration, revealHidden } from "../../../kit/wording";
import { describeCall, hasFailed, readableResult } from "./describe";

function entry(name, input, outcome = "done", detail = {}) {
  const call = { id: "a", name, arguments: typeof input === "string" ? input : JSON.stringify(input) };
  if (outcome === "running") return { call, phase: "running", approval: null, startedAt: 1, end: null };
  return { call, phase: "ended", approval: null, startedAt: null, end: { outcome, detail } };
}

const edit = (status, patch = "") => ({ edit: { path: "a.ts", status, added: 1, removed: 0, patch } });

test.each([
  ["Read src/a.ts", entry("read_file", { path: "/project/src/a.ts" })],
  ["Searched deliver(", entry("code_search", { action: "grep", pattern: "deliver(" })],
  ["Checked a.ts for problems", entry("query_lsp", { action: "diagnostics", file_path: "/project/a.ts" })],
  ["Looked up references in a.ts at line 3", entry("query_lsp", { action: "references", file_path: "a.ts", line: 3 })],
  ["Started language server rust", entry("manage_lsp", { action: "start", language: "rust" })],
  ["Traced the callers of total", entry("use_code_map", { action: "callers", query: "total" })],
  ["Rebuilding the code map", entry("manage_code_map", { action: "reindex" }, "running")],
  ["Listed the workspace", entry("list_dir", { path: "./" })],
  ["Created a.ts", entry("edit_file", { file_path: "./a.ts" }, "done", edit("added"))],
  ["Edited a.ts", entry("edit_file", { file_path: "a.ts" }, "done", edit("modified"))],
  ["Edit a.ts", entry("edit_file", { file_path: "a.ts" }, "failed")],
  ["Deleted a.ts", entry("delete_file", { path: "a.ts" })],
  ["Called get_issue on github", entry("mcp__github__get_issue", { number: 1 })],
  ["Searching the web for rust 2024", entry("web_search", { query: "rust 2024" }, "running")],
  [
    "Opened https://a.test in the browser",
    entry("control_browser_with_playwright", { command: "goto https://a.test" }),
  ],
  ["Took a screenshot a.png", entry("control_browser_with_agent_browser", { command: "screenshot /project/a.png" })],
  ["Used the browser cookies clear", entry("control_browser_with_agent_browser", { command: "cookies clear" })],
  ["Press cmd,s on the desktop", entry("control_desktop_with_peekaboo", { command: "hotkey cmd,s" }, "denied")],
  ["Read src/a.ts", entry("external_read", { title: "read", paths: ["/project/src/a.ts"] })],
  ["Created a.ts", entry("external_edit", { title: "Write a.ts" }, "done", edit("added"))],
  ["Moved a to b", entry("external_move", { title: "mv", paths: ["a", "b"] })],
  ["Ran make", entry("external_execute", { title: "Build it", command: "make" })],
  ["Used task", entry("external_other", { title: "task" })],
  ["Running make", entry("run_shell", { command: "make" }, "running")],
  ["Ran make", entry("run_shell", { command: "make" }, "failed", { exit_code: 2 })],
  ["Run make", entry("run_shell", { command: "make" }, "denied")],
  ["Run make", entry("run_shell", { command: "make" }, "interrupted")],
  ["Ran make", { ...entry("run_shell", { command: "make" }, "interrupted"), startedAt: 1 }],
  ["Rewound step 3", entry("manage_file_history", { action: "rewind", step: 3 })],
  ["Outlined a.ts", entry("show_file", { path: "a.ts", mode: "map" })],
  ["Looked at a.png", entry("read_file", { path: "a.png" }, "done", { image: {} })],
  ["Create a.ts", entry("create_file", { path: "a.ts" }, "denied")],
  ["Edited a.ts", entry("create_file", { path: "a.ts" }, "done", edit("modified"))],
  ["Patched a.ts", entry("apply_patch", {}, "done", { edits: [edit("modified").edit] })],
  ["Patched 2 files", entry("apply_patch", {}, "done", { edits: [edit("modified").edit, edit("added").edit] })],
  ["Apply a patch", entry("apply_patch", {}, "failed")],
  ["Moved a to b/a", entry("move_file", { from: "a", to: "/project/b/a" })],
  ["Moved folder a to b", entry("move_directory", { from: "a", to: "b" })],
  ["Create a folder", entry("create_directory", {}, "failed")],
  ["Deleted folder a", entry("delete_directory", { path: "a" })],
  ["Looked for *.rs in src", entry("code_search", { action: "glob", pattern: "*.rs", path: "src" })],
  ["Set A, B in .env", entry("write_env_file", { path: ".env", keys: ["A", {}, "B"] })],
  ["Added workspace /other", entry("manage_workspace", { action: "add", path: "/other" })],
  ["Started serve", entry("run_shell", { command: "serve", mode: "background" })],
  ["Ran make outside the sandbox, in a", entry("run_shell", { command: "make", unsandboxed: true, cwd: "a" })],
  ["Start top in a terminal of its own", entry("run_shell", { command: "top", terminal_target: "external" }, "denied")],
  ["Stopped job 12", entry("run_shell", { kill_handle: "12" })],
  ["Waited for ready in job 12", entry("await_output", { command: "wait_for", handles: ["12"], pattern: "ready" })],
  ["Checked job 12", entry("await_output", { command: "monitor", handles: ["12"] })],
  ["Listed its jobs", entry("await_output", { command: "list" })],
  ["Typed ls into a terminal", entry("inspect_terminals", { action: "write_input", input: "ls\n" })],
  ["Started the app", entry("setup_repo", { action: "launch" })],
  ["Fetched https://example.invalid", entry("fetch_url", { url: "https://example.invalid" })],
  ["Looked for patch among the tools", entry("tool_search", { query: "patch" })],
  ["Read more of a long result", entry("expand_context", { id: "0123456789" })],
  ["Waited for 2 subagents and 1 job", entry("await_output", { command: "wait_for", handles: ["a1", "12", "b2"] })],
  ["Stopped a subagent", entry("run_shell", { kill_handle: "a1" })],
  ["Delegate Find it", entry("agent", { prompt: "Find it" }, "failed")],
  ["Updated the checklist", entry("manage_todo", { todos: [] })],
  ["Asking you a question", entry("ask_user_questions", { questions: [{}] }, "running")],
  ["Loaded skill pdf", entry("skill", { name: "pdf" })],
  ["Read forms.md of the skill pdf", entry("skill", { name: "pdf", file: "forms.md" })],
  ["Call constructor", entry("constructor", {}, "failed")],
  ["Call launch", entry("launch", {}, "failed")],
  ["Edit a file", entry("edit_file", '{"file_path": "a.ts', "failed")],
  ["Run a command", entry("run_shell", { command: ["make"] }, "failed")],
  ["Read a file", entry("read_file", "null", "failed")],
])("%s", (line, call) => {
  const { verb, subject, tail } = describeCall(call, "/project");
  expect([verb, subject, tail].filter(Boolean).join(" ")).toBe(line);
});

test("an edit opens at its first changed line, and a missing file does not open", () => {
  const edited = entry("edit_file", {}, "done", edit("modified", "@@ -7,3 +8,3 @@\n one\n two\n-three\n+3\n"));
  expect(describeCall(edited, "/project").file).toEqual({ path: "a.ts", line: 10 });
  expect(describeCall(entry("read_file", { path: "gone" }, "failed"), "/project").file).toBeNull();
});

test("a file outside the workspace opens only from an added folder", () => {
  const read = entry("read_file", { path: "/other/a.ts" });
  expect(describeCall(read, "/project").file).toBeNull();
  expect(describeCall(read, "/project", ["/other"]).file).toEqual({ path: "/other/a.ts" });
});

test("JSON for the model is not shown, and JSON that was fetched is", () => {
  const shown = (name, answer) =>
    readableResult({ call: { name }, end: { result: JSON.stringify(answer), detail: {} } });
  expect(shown("move_file", { from: "a", to: "b" })).toBe("");
  expect(shown("modify_file", { error: { code: "not_found", message: "No match." } })).toBe("No match.");
  expect(shown("run_shell_command", { exit_code: 1, stdout: "out", stderr: "" })).toBe("out");
  expect(shown("fetch_url", { a: 1 })).toBe('{"a":1}');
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
