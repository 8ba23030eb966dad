import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { edit, expect, test as plain } from "../support";
import { Checkout } from "../support/git";
import { listen } from "../support/notices";
import { type Client, test } from "./git-client";

// A cancel may overtake its call, which makes these certain. The history's own tests cancel at every later point.
async function cancelled(belay: Client): Promise<string> {
  const ticket = crypto.randomUUID();
  await belay.server.call("calls.cancel", { ticket });
  return ticket;
}

const names = Array.from({ length: 40 }, (_, index) => `many/${index}`);
const holding = (text: string) => Object.fromEntries(names.map((name) => [name, text]));

test("edits, a copy, a move, a prune and an apply change nothing when cancelled, and else tell their progress", async ({
  world,
  repository,
  belay,
}) => {
  repository.commit("Many", holding("old\n"));
  const worktree = new Checkout(world, (await belay.call("worktrees.add")).folder);
  worktree.write({ fresh: "1\n", other: "2\n" });
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 3 } };
  const files = names.map((path) => ({ path, edits: [{ range, newText: "new" }] }));
  const calls = [
    ["files.apply_edits", { files }],
    ["files.copy", { from: "many", to: "copy" }],
    ["files.operate", { operation: "move_directory", arguments: { from: "many", to: "moved", git: false } }],
    ["worktrees.apply", { worktree: worktree.folder }],
    ["history.prune", { older_than_days: 0 }],
  ] as const;
  for (const [method, given] of calls) {
    const error = await belay.failure(method, { ...given, ticket: await cancelled(belay) });
    expect([error.code, repository.status()], method).toEqual(["cancelled", []]);
  }

  const notices = await listen(belay.server);
  for (const [method, given] of calls) {
    await belay.call(method, { ...given, ticket: method });
    const told = () => notices.flatMap((one) => (one.type === "progress" && one.ticket === method ? one.percent : []));
    await expect.poll(() => told().at(-1), { message: method }).toBeGreaterThan(70);
    expect(told()).toEqual([...new Set(told())].sort((first, second) => first - second));
  }
  expect(["moved/39", "copy/39", "fresh"].map((path) => repository.read(path))).toEqual(["new\n", "new\n", "1\n"]);
});

plain("a cancelled export leaves no file, and spares the one that was there", async ({ world }) => {
  world.write({ a: "one\n", "out/earlier": "kept\n" });
  const { session } = await world.round([edit("a", "one", "two")]);
  const server = await world.serve();
  for (const [format, name] of [
    ["jsonl", "earlier"],
    ["html", "fresh"],
  ] as const) {
    await server.call("calls.cancel", { ticket: format });
    const path = join(world.workspace, "out", name);
    const response = await server.post("call/trajectory.export", {
      session,
      format,
      path,
      overwrite: true,
      ticket: format,
    });
    expect(await response.json()).toMatchObject({ error: { code: "cancelled" } });
  }
  expect([readdirSync(join(world.workspace, "out")), world.read("out/earlier")]).toEqual([["earlier"], "kept\n"]);
});

plain("a cancel that comes after its call spares the next call with that ticket", async ({ world }) => {
  world.write({ a: "one\n" });
  const server = await world.serve();
  const copy = (to: string) => server.call("files.copy", { workspace: world.workspace, from: "a", to, ticket: "mine" });
  await copy("b");
  await server.call("calls.cancel", { ticket: "mine" });
  await copy("c");
  expect(world.read("c")).toBe("one\n");
});

plain("a cancelled Undo or Redo changes nothing", async ({ world }) => {
  world.write({ a: "one\n" });
  const { session } = await world.round([edit("a", "one", "two")]);
  const server = await world.serve();
  for (const [method, before, after] of [
    ["review.undo", "two\n", "one\n"],
    ["review.redo", "one\n", "two\n"],
  ] as const) {
    await server.call("calls.cancel", { ticket: method });
    const response = await server.post(`call/${method}`, { session, ticket: method });
    expect([await response.json(), world.read("a")]).toMatchObject([{ error: { code: "cancelled" } }, before]);
    await server.call(method, { session });
    expect(world.read("a")).toBe(after);
  }
});

plain("a cancelled restore, fork or trashing changes nothing", async ({ world }) => {
  world.write({ a: "one\n" });
  const { session } = await world.round([edit("a", "one", "two")]);
  const { workspace } = world;
  const server = await world.serve();
  const state = async () => [
    await server.call("sessions.list", { workspace }),
    await server.call("sessions.events", { session }),
    world.read("a"),
  ];
  const before = await state();
  for (const [method, given] of [
    ["sessions.restore_checkpoint", { session, round: 1, revert_files: true }],
    ["sessions.fork", { session }],
    ["files.trash", { workspace, paths: ["a"] }],
  ] as const) {
    await server.call("calls.cancel", { ticket: method });
    const response = await server.post(`call/${method}`, { ...given, ticket: method });
    expect(await response.json(), method).toMatchObject({ error: { code: "cancelled" } });
    expect(await state(), method).toEqual(before);
  }
});

plain("a cancelled relink leaves the sessions where they were, and can be done again", async ({ world }) => {
  world.write({ a: "one\n" });
  const { session } = await world.round([edit("a", "one", "two")]);
  const [from, workspace] = [world.workspace, `${world.workspace}-moved`];
  const server = await world.serve({ workspace: null });
  renameSync(from, workspace);
  await server.call("workspace.open", { workspace });
  await server.call("calls.cancel", { ticket: "relink" });
  const response = await server.post("call/sessions.relink", { workspace, from, ticket: "relink" });
  expect(await response.json()).toMatchObject({ error: { code: "cancelled" } });
  expect(await server.call("sessions.list", { workspace })).toEqual([]);

  expect(await server.call("sessions.relink", { workspace, from })).toEqual({ sessions: 1 });
  await server.call("review.undo", { session });
  expect(readFileSync(join(workspace, "a"), "utf8")).toBe("one\n");
});
