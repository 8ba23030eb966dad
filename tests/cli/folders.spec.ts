import { join } from "node:path";
import type { RecentWorkspace } from "../../ui/src/api/generated";
import { call, create, edit, expect, read, test, type World } from "../support";
import { expectResults, lastRequest, play } from "./calling";
import { json } from "./running";

const inLibrary = (world: World, name = ""): string => join(world.folder, "library", name);
const contents = (world: World) => ["a", inLibrary(world, "b"), inLibrary(world, "c")].map((path) => world.read(path));
const [before, after] = [
  ["old\n", "old\n", null],
  ["new\n", "new\n", "made\n"],
];

/** Changes a file in each folder, and has a command make another. */
function changeBoth(world: World) {
  const steps = [
    edit("a", "old", "new"),
    edit(inLibrary(world, "b"), "old", "new"),
    call("run_shell", { command: "echo made > c", cwd: inLibrary(world) }),
  ];
  return play(world, steps, "--add-folder", "../library", "--approvals", "allow");
}

test.beforeEach(({ world }) => world.write({ a: "old\n", "../library/b": "old\n" }));

test("tools reach an added folder, in that session and until it is removed", async ({ world }) => {
  const [library, file] = [inLibrary(world), inLibrary(world, "b")];
  const { session } = await expectResults(
    world,
    [
      [read(file), "1\told\n"],
      [call("list_dir", { path: "../library" }), `${file}\n`],
      [call("code_search", { action: "grep", pattern: "old", path: library }), `${file}:1:old`],
      [create(inLibrary(world, "../beside"), ""), /outside the workspace/],
      [call("move_file", { from: "a", to: inLibrary(world, "a") }), /only one of the session/],
      [create(inLibrary(world, ".git/config"), ""), /inside.*git/],
      [create(inLibrary(world, ".mcp.json"), ""), /did not allow/],
    ],
    "--add-folder",
    library,
  );
  expect(lastRequest(world).messages[0]?.content).toContain(library);
  await expectResults(world, [[read(file), /outside the workspace/]]);
  await play(world, [edit(file, "old", "new")], "--session", session);
  await world.cli("call", "sessions.configure", JSON.stringify({ session, remove_folder: library }));
  await expectResults(world, [[read(file), /outside the workspace/]], "--session", session);
  await world.cli("undo", session);
  expect(contents(world)).toEqual(before);
});

test("a folder that is missing, overlaps the workspace or holds Belay's data cannot be added", async ({ world }) => {
  const refusals = {
    "../missing": "does not exist",
    a: "not a folder",
    ".": "overlaps",
    [world.belayHome]: "own data",
  };
  for (const [folder, reason] of Object.entries(refusals)) {
    expect(await world.cli("run", "Go", "--add-folder", folder)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    });
  }
});

test("changes, diff, keep, undo and redo cover both folders", async ({ world }) => {
  const { session, files } = await changeBoth(world);
  const listed = [
    { path: "a", by: "tool" },
    { path: inLibrary(world, "b"), by: "tool" },
    { path: inLibrary(world, "c"), by: "command" },
  ];
  expect([files, (await json(world, "changes", session)).files]).toMatchObject([listed, listed]);
  const patched = async (...args: string[]) => (await world.cli("diff", session, ...args)).stdout.match(/^\+\+\+ .*/gm);
  expect([await patched(), await patched("--folder", "../library")]).toEqual([["+++ b/a"], ["+++ b/b", "+++ b/c"]]);
  expect.soft((await world.cli("diff", session)).stderr).toContain("--folder");
  await world.cli("undo", session);
  expect(contents(world)).toEqual(before);
  await world.cli("redo", session);
  expect(contents(world)).toEqual(after);
  await world.cli("keep", session, "--file", inLibrary(world, "b"));
  await world.cli("undo", session);
  expect(contents(world)).toEqual(["old\n", "new\n", null]);
});

test("undo and redo go by round, whichever folder a round changed", async ({ world }) => {
  const { session } = await play(world, [edit("a", "old", "new")], "--add-folder", "../library");
  await play(world, [edit(inLibrary(world, "b"), "old", "new")], "--session", session);
  const then = async (command: string) => {
    await world.cli(command, session);
    return contents(world).slice(0, 2).join("").replaceAll("\n", " ");
  };
  expect([await then("undo"), await then("undo"), await then("redo"), await then("redo")]).toEqual([
    "new old ",
    "old old ",
    "new old ",
    "new new ",
  ]);
});

test("a conflict in one folder changes nothing in the other", async ({ world }) => {
  const { session } = await changeBoth(world);
  for (const path of [inLibrary(world, "b"), "a"]) {
    world.write({ [path]: "mine\n" });
    const present = contents(world);
    const { status, stdout } = await world.cli("undo", session, "--json");
    expect([status, JSON.parse(stdout).conflicts, contents(world)]).toMatchObject([3, [{ path }], present]);
    world.write({ [path]: "new\n" });
  }
});

test("manage_workspace registers a folder with approval, and gives no access to it", async ({ world }) => {
  const library = inLibrary(world);
  const manage = (action: string, path?: string) => call("manage_workspace", { action, path });
  const known = async () => (await json(world, "call", "workspace.recent")).map(({ path }: RecentWorkspace) => path);
  await expectResults(world, [
    [manage("add", library), /did not allow/],
    [manage("add"), /path/],
  ]);
  expect(await known()).not.toContain(library);
  await expectResults(
    world,
    [
      [manage("add", "../library"), /is added/],
      [manage("add", "../missing"), /does not exist/],
      [manage("list"), /library/],
      [read(inLibrary(world, "b")), /outside the workspace/],
    ],
    "--approvals",
    "allow",
  );
  expect(await known()).toContain(library);
  await expectResults(world, [[manage("remove", library), /is removed/]], "--approvals", "allow");
  expect([await known(), contents(world)]).toEqual([expect.not.arrayContaining([library]), before]);
});

test("a rewind does not take back an earlier step in place of one in an added folder", async ({ world }) => {
  await expectResults(
    world,
    [
      [edit("a", "old", "new"), /^Edited/],
      [edit(inLibrary(world, "b"), "old", "new"), /^Edited/],
      [call("manage_file_history", { action: "list" }), /added folders/],
      [call("manage_file_history", { action: "rewind" }), /Nothing changed.*added folder/],
    ],
    "--add-folder",
    "../library",
  );
  expect(contents(world)).toEqual(["new\n", "new\n", null]);
});
