import { call, expect, test, type World } from "../support";
import { play } from "./calling";
import { json } from "./running";

const status = (world: World): string => world.git("status", "--porcelain", "--no-renames");
const modify = (path: string) => call("modify_file", { path, old_text: "old", new_text: "new" });

test.beforeEach(({ world }) => {
  world.write({ edited: "old\n1\n2\n", moved: "moved\n", deleted: "deleted\n", "tree/leaf": "leaf\n" });
  world.commit();
});

test("Undo takes back what was staged, and Redo stages it again", async ({ world }) => {
  const { session } = await play(
    world,
    [
      modify("edited"),
      call("create_file", { path: "created", content: "created\n" }),
      call("move_file", { from: "moved", to: "there" }),
      call("delete_file", { path: "deleted" }),
      call("move_directory", { from: "tree", to: "bush" }),
    ],
    "--agent",
    "compact",
  );
  const staged = "A  bush/leaf\nA  created\nD  deleted\nM  edited\nD  moved\nA  there\nD  tree/leaf\n";
  expect(status(world)).toBe(staged);
  await world.cli("undo", session);
  expect(status(world)).toBe("");
  await world.cli("redo", session);
  expect(status(world)).toBe(staged);
  await world.cli("undo", session, "--file", "edited");
  expect(status(world)).toBe(staged.replace("M  edited\n", ""));
});

test("Undo restores the entry that the user had staged before", async ({ world }) => {
  world.write({ edited: "old\nstaged\n2\n" });
  world.git("add", "edited");
  world.write({ edited: "old\nstaged\nunstaged\n" });
  const { session } = await play(
    world,
    [modify("edited"), call("move_file", { from: "edited", to: "there" })],
    "--agent",
    "compact",
  );
  await world.cli("undo", session);
  expect([world.git("show", ":edited"), world.read("edited"), status(world)]).toEqual([
    "old\nstaged\n2\n",
    "old\nstaged\nunstaged\n",
    "MM edited\n",
  ]);
});

test("a move stages no edit of the user's, as git mv would not", async ({ world }) => {
  world.write({ moved: "unstaged\n", "tree/untracked": "" });
  await play(
    world,
    [call("move_file", { from: "moved", to: "there" }), call("move_directory", { from: "tree", to: "bush" })],
    "--agent",
    "compact",
  );
  expect(status(world)).toBe("A  bush/leaf\nD  moved\nAM there\nD  tree/leaf\n?? bush/untracked\n");
});

test("an entry that changed since is left", async ({ world }) => {
  const { session } = await play(world, [modify("edited")], "--agent", "compact");
  world.write({ edited: "new\n1\nmine\n" });
  world.git("add", "edited");
  await world.cli("undo", session);
  expect([world.git("show", ":edited"), world.read("edited")]).toEqual(["new\n1\nmine\n", "old\n1\nmine\n"]);
});

test("after a commit, Undo restores the file and leaves the index and the commit", async ({ world }) => {
  const { session } = await play(world, [modify("edited")], "--agent", "compact");
  world.commit();
  expect((await json(world, "undo", session)).notes.join()).toContain("commit");
  expect([status(world), world.git("rev-list", "--count", "HEAD")]).toEqual([" M edited\n", "2\n"]);
});

test("when git cannot stage, the change is made and the result says so", async ({ world }) => {
  world.write({ ".git/index.lock": "" });
  const { texts } = await play(world, [modify("edited")], "--agent", "compact");
  expect(JSON.parse(texts[0] ?? "")).toMatchObject({
    updated: true,
    git: false,
    warning: expect.stringContaining("lock"),
  });
});
