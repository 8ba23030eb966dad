import { statSync } from "node:fs";
import { call, expect, test } from "../support";
import { expectResults, play } from "./calling";

const apply = (patch: string) => call("apply_patch", { patch });
const envelope = (...lines: string[]) => apply(["*** Begin Patch", ...lines, "*** End Patch"].join("\n"));

test("one patch adds, updates, moves and deletes, and is undone as one", async ({ world }) => {
  world.write({ a: "first\r\nsame\r\nsecond\r\nsame\r\n", b: "b\n", c: "c\n", d: "fn one\nfn two\nend" });
  world.commit();
  const { session } = await play(world, [
    envelope(
      ...["*** Add File: sub/new", "+new"],
      ...["*** Update File: a", "@@ second", "-same", "+changed"],
      ...["*** Update File: b", "*** Move to: sub/b", "@@", "-b", "+moved"],
      "*** Delete File: c",
      ...["*** Update File: d", "@@ fn one", "+added"],
    ),
  ]);
  expect(["sub/new", "a", "b", "sub/b", "c", "d"].map((name) => world.read(name))).toEqual([
    "new\n",
    "first\r\nsame\r\nsecond\r\nchanged\r\n",
    null,
    "moved\n",
    null,
    "fn one\nadded\nfn two\nend",
  ]);
  await world.cli("undo", session);
  expect(world.git("status", "--porcelain")).toBe("");
});

test("git's own diff applies, with renames, modes, odd names and missing final newlines", async ({ world }) => {
  test.skip(process.platform === "win32", "it has no modes");
  const long = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
  world.write({ "a b": "-- x\nend", größe: "a\n", old: long, gone: "gone\n", run: "run\n", crlf: "a\r\nb\r\n" });
  world.commit();
  world.git("mv", "old", "new");
  world.git("rm", "--quiet", "gone");
  world.write({ "a b": "++ y\nend\n", größe: "b", new: `${long}10\n`, empty: "", crlf: "a\r\nc\r\n" });
  world.git("add", "-A");
  world.git("update-index", "--chmod=+x", "run");
  const [patch, wanted] = [world.git("diff", "--cached"), world.git("write-tree")];
  world.git("reset", "--hard", "--quiet");
  const { calls } = await play(world, [apply(patch)]);
  expect(calls).toMatchObject([{ outcome: "done" }]);
  world.git("add", "-A");
  expect([world.git("diff", "--cached", wanted.trim()), statSync(world.path("run")).mode & 0o100]).toEqual(["", 0o100]);
});

test("a unified diff may have wrong line numbers, as models write them", async ({ world }) => {
  world.write({ a: "1\n2\n\n3\n" });
  await play(world, [
    apply("--- a\n+++ a\n@@ -40,2 +40,9 @@\n 2\n\n-3\n+three\n"),
    apply("--- a/a\n+++ b/a\n@@ -1,0 +2 @@\n+half\n"),
  ]);
  expect(world.read("a")).toBe("1\nhalf\n2\n\nthree\n");
});

test("a patch that fails anywhere changes nothing, and says where", async ({ world }) => {
  world.write({ a: "a\n", b: "b\nx\nb\n" });
  const good = ["*** Update File: a", "@@", "-a", "+changed", "*** Add File: sub/new", "+new"];
  const { files } = await expectResults(world, [
    [envelope(...good, "*** Update File: b", "@@", "-missing", "+c"), /\bb\b/],
    [envelope(...good, "*** Delete File: missing"), /missing does not exist/],
    [envelope(...good, "*** Add File: b", "+b"), /b exists/],
    [envelope(...good, "*** Add File: ../outside", "+b"), /outside the workspace/],
    [envelope(...good, "*** Add File: b/below", "+b"), /not a folder/],
    [apply(["*** Begin Patch", ...good].join("\n")), /End Patch/],
    [apply("--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+changed\n--- a/b\n+++ b/b\n@@ -1 +1 @@\n-missing\n+c\n"), /\bb\b/],
    [apply("Change a to b."), /cannot be used/],
  ]);
  expect([files, world.read("a"), world.read("sub")]).toEqual([[], "a\n", null]);
});
