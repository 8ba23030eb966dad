import type { ErrorCode } from "../../ui/src/api/generated";
import type { Files } from "../support";

/** One use of a file operation. No two touch the same path, so all run in one repository. */
export interface Case {
  /** As it is typed. Its first word names the operation. */
  typed: string;
  /** The same, as a tool call and a route take it. */
  input: object;
  answer?: Record<string, unknown>;
  /** What `show_file` gives a model or a person. */
  shown?: string;
  /** Null for a file that is gone. */
  after?: Record<string, string | null>;
  /** The lines that it adds to `git status --porcelain`. */
  status?: string[];
  /** A tool call has no status and no code, so the wording tells its kind. */
  error?: { status: number; code: ErrorCode; wording: RegExp };
}

const abc = "a\nb\nc\n";
const own = ["overwritten", "first", "all", "lines", "plain", "moved", "winner", "deleted", "loose", "unstaged"];

export const committed: Files = {
  ...Object.fromEntries(own.map((name) => [name, `${name} x x\n`])),
  abc,
  ranges: abc,
  crlf: "a\r\nb\r\n",
  loser: "loser\n",
  binary: Buffer.from([0, 1, 2, 255]),
  "full/kept": "kept\n",
  "tree/leaf": "leaf\n",
  "bush/twig": "twig\n",
  "code.rs": "pub fn open() {\n    hidden()\n}\nfn hidden() {}\n",
  ".gitignore": "*.log\n",
};

const longName = "n".repeat(300);
const refusals = (status: number, code: ErrorCode, wording: RegExp, rows: [typed: string, input: object][]): Case[] =>
  rows.map(([typed, input]) => ({ typed, input, error: { status, code, wording } }));

export const cases: Case[] = [
  {
    typed: "/show_file abc",
    input: { path: "abc" },
    shown: "1. a\n2. b\n3. c\n",
    answer: { path: "abc", content: abc, bytes: 6, lines: 3, mode: "0644" },
  },
  {
    typed: "/show_file abc 2-2",
    input: { path: "abc", start_line: 2, end_line: 2 },
    shown: "2. b\n",
    answer: { content: "b\n" },
  },
  { typed: "/show_file abc 2", input: { path: "abc", start_line: 2 }, shown: "2. b\n3. c\n" },
  {
    typed: "/show_file code.rs signatures",
    input: { path: "code.rs", mode: "signatures" },
    shown: "1. pub fn open()\n",
  },
  {
    typed: "/show_file code.rs map",
    input: { path: "code.rs", mode: "map" },
    shown: "1. pub fn open()\n4. fn hidden()\n",
  },
  {
    typed: "/create_file new containing é with\n  two lines\n",
    input: { path: "new", content: "é with\n  two lines\n" },
    answer: { path: "new", bytes_written: 20, mode: "0644", overwritten: false, licensed: false, git: true },
    after: { new: "é with\n  two lines\n" },
    status: ["A  new"],
  },
  {
    typed: '/create_file "deep/er/a b" --parents --mode=0755',
    input: { path: "deep/er/a b", parents: true, mode: "0755" },
    answer: { bytes_written: 0, mode: "0755" },
    after: { "deep/er/a b": "" },
    status: ['A  "deep/er/a b"'],
  },
  {
    typed: "/create_file overwritten containing o",
    input: { path: "overwritten", content: "o" },
    answer: { overwritten: true },
    after: { overwritten: "o" },
    status: ["M  overwritten"],
  },
  {
    typed: "/create_file untracked --no-git containing u",
    input: { path: "untracked", content: "u", git: false },
    answer: { git: false },
    status: ["?? untracked"],
  },
  {
    typed: "/create_file ignored.log containing i",
    input: { path: "ignored.log", content: "i" },
    answer: { git: false },
    after: { "ignored.log": "i" },
  },
  { typed: "/create_file [a]* containing star", input: { path: "[a]*", content: "star" }, status: ["A  [a]*"] },
  {
    typed: "/modify_file first replace x with $&y",
    input: { path: "first", old_text: "x", new_text: "$&y" },
    answer: {
      path: "first",
      created: false,
      updated: true,
      original_bytes: 10,
      new_bytes: 12,
      mode: "0644",
      remaining_matches: 1,
      git: true,
    },
    after: { first: "first $&y x\n" },
    status: ["M  first"],
  },
  {
    typed: "/modify_file all --all replace x with y",
    input: { path: "all", old_text: "x", new_text: "y", replace_all: true },
    answer: { remaining_matches: 0 },
    after: { all: "all y y\n" },
    status: ["M  all"],
  },
  {
    typed: '/modify_file lines replace "" with whole',
    input: { path: "lines", old_text: "", new_text: "whole" },
    after: { lines: "whole" },
    status: ["M  lines"],
  },
  {
    typed: "/modify_file absent replace x with made",
    input: { path: "absent", old_text: "x", new_text: "made" },
    answer: { created: true, mode: "0644" },
    after: { absent: "made" },
    status: ["A  absent"],
  },
  {
    typed: "/modify_file ranges lines 1-2 with one",
    input: {
      path: "ranges",
      old_text: "c",
      new_text: "loses",
      edits: [{ start_line: 1, end_line: 2, replacement: "one" }],
    },
    after: { ranges: "one\nc\n" },
    status: ["M  ranges"],
  },
  {
    typed: "/modify_file crlf lines 2-1 with between",
    input: { path: "crlf", edits: [{ start_line: 2, end_line: 1, replacement: "between" }] },
    after: { crlf: "a\r\nbetween\r\nb\r\n" },
    status: ["M  crlf"],
  },
  {
    typed: "/modify_file plain --no-git lines 1 with",
    input: { path: "plain", git: false, edits: [{ start_line: 1, end_line: 1, replacement: "" }] },
    answer: { git: false },
    after: { plain: "" },
    status: [" M plain"],
  },
  {
    typed: "/move_file moved to there/moved --parents",
    input: { from: "moved", to: "there/moved", parents: true },
    answer: { from: "moved", to: "there/moved", git: true },
    after: { moved: null, "there/moved": "moved x x\n" },
    status: ["D  moved", "A  there/moved"],
  },
  {
    typed: "/move_file winner loser --overwrite",
    input: { from: "winner", to: "loser", overwrite: true },
    after: { winner: null, loser: "winner x x\n" },
    status: ["D  winner", "M  loser"],
  },
  {
    typed: "/move_file loose looser --no-git",
    input: { from: "loose", to: "looser", git: false },
    answer: { git: false },
    status: [" D loose", "?? looser"],
  },
  {
    typed: "/delete_file deleted",
    input: { path: "deleted" },
    answer: { path: "deleted", git: true },
    after: { deleted: null },
    status: ["D  deleted"],
  },
  {
    typed: "/delete_file unstaged --no-git",
    input: { path: "unstaged", git: false },
    answer: { git: false },
    status: [" D unstaged"],
  },
  {
    typed: "/create_directory made/below --parents --mode=0700",
    input: { path: "made/below", parents: true, mode: "0700" },
    answer: { path: "made/below", mode: "0700" },
  },
  {
    typed: "/move_directory tree forest/tree --parents",
    input: { from: "tree", to: "forest/tree", parents: true },
    answer: { from: "tree", to: "forest/tree", git: true },
    after: { tree: null, "forest/tree/leaf": "leaf\n" },
    status: ["D  tree/leaf", "A  forest/tree/leaf"],
  },
  {
    typed: "/move_directory bush hedge --no-git",
    input: { from: "bush", to: "hedge", git: false },
    answer: { git: false },
    status: [" D bush/twig", "?? hedge/twig"],
  },
  { typed: "/delete_directory empty", input: { path: "empty" }, answer: { path: "empty" }, after: { empty: null } },
  ...refusals(
    400,
    "bad_request",
    /before start_line|not a file mode|is not in abc|reach past|into itself|needs a path|`to`/,
    [
      ["/show_file abc 3-1", { path: "abc", start_line: 3, end_line: 1 }],
      ["/create_file moded --mode=rwx", { path: "moded", mode: "rwx" }],
      ["/modify_file abc replace z with y", { path: "abc", old_text: "z", new_text: "y" }],
      ["/modify_file abc lines 3-9 with y", { path: "abc", edits: [{ start_line: 3, end_line: 9, replacement: "y" }] }],
      ["/move_directory full full/inner", { from: "full", to: "full/inner" }],
      ["/move_file abc", { from: "abc" }],
    ],
  ),
  ...refusals(400, "not_a_file", /is a folder/, [
    ["/show_file full", { path: "full" }],
    ["/create_file full", { path: "full" }],
    ["/modify_file full replace a with b", { path: "full", old_text: "a", new_text: "b" }],
    ["/move_file full other", { from: "full", to: "other" }],
    ["/delete_file full", { path: "full" }],
  ]),
  ...refusals(400, "not_a_directory", /not a folder/, [
    ["/move_directory abc other", { from: "abc", to: "other" }],
    ["/delete_directory abc", { path: "abc" }],
    ["/create_file abc/below --parents", { path: "abc/below", parents: true }],
  ]),
  ...refusals(400, "not_utf8", /binary/, [
    ["/show_file binary", { path: "binary" }],
    ["/modify_file binary replace a with b", { path: "binary", old_text: "a", new_text: "b" }],
  ]),
  ...refusals(403, "outside_workspace", /outside the workspace|git's own folder/, [
    ["/show_file ../outside/file", { path: "../outside/file" }],
    ["/show_file link/file", { path: "link/file" }],
    ["/create_file link/new", { path: "link/new" }],
    ["/create_file .git/note", { path: ".git/note" }],
    ["/modify_file link/file replace a with b", { path: "link/file", old_text: "a", new_text: "b" }],
    ["/move_file abc ../abc", { from: "abc", to: "../abc" }],
    ["/delete_file link/file", { path: "link/file" }],
    ["/create_directory ../made", { path: "../made" }],
    ["/move_directory .git git", { from: ".git", to: "git" }],
    ["/delete_directory ../outside", { path: "../outside" }],
  ]),
  ...refusals(404, "not_found", /does not exist/, [
    ["/show_file missing", { path: "missing" }],
    ["/create_file missing/file", { path: "missing/file" }],
    ["/move_file missing other", { from: "missing", to: "other" }],
    ["/move_file abc missing/abc", { from: "abc", to: "missing/abc" }],
    ["/delete_file missing", { path: "missing" }],
    ["/create_directory missing/below", { path: "missing/below" }],
    ["/move_directory missing other", { from: "missing", to: "other" }],
    ["/delete_directory missing", { path: "missing" }],
  ]),
  ...refusals(409, "already_exists", /exists already/, [
    ["/create_file abc --no-overwrite", { path: "abc", overwrite: false }],
    ["/move_file abc binary", { from: "abc", to: "binary" }],
    ["/create_directory full", { path: "full" }],
    ["/move_directory full abc", { from: "full", to: "abc" }],
  ]),
  ...refusals(409, "not_empty", /not empty/, [["/delete_directory full", { path: "full" }]]),
  ...refusals(500, "io_error", /too long/, [[`/create_file ${longName}`, { path: longName }]]),
];
