import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Facts, LONG_OUTPUT, MASKED_VALUE, MODEL_KEY, releases, treeOf } from "../data/sample";
import { expect, read, type Server, test, type World } from "../support";
import { OAuthStandIn } from "../support/mcp";
import { lastRequest, ofType, play } from "./calling";
import { allText } from "./conversations";
import { settled } from "./mcp-client";
import { filesOf, Trajectory } from "./trajectories";

interface Opened {
  world: World;
  server: Server;
  workspace: string;
  worktree: string;
  guard: OAuthStandIn;
  facts: Facts;
}

const PROJECT = "data/workspaces/\\w+";
/** Files with no format to keep. An empty file has none either. */
const PLAIN = /^data\/(signal\/record|.*\.(log|gguf))$/;

/** In this order, as a check may change what the later ones see. Each names the files that it reads. */
const CHECKS: [files: string, check: (opened: Opened) => Promise<void>][] = [
  ["data/config\\.toml", readSettings],
  ["data/record\\.db", readRecord],
  ["data/search\\.db", searchRecord],
  ["data/sessions/\\w+/originals-\\d+/.+", readOriginals],
  ["data/(connections\\.json|queries\\.db)", readDatabases],
  ["data/models/.+/download\\.json", listDownloads],
  ["data/sign-ins/.+\\.json", useSignIn],
  [`${PROJECT}/((trust|window|buffers/\\w+)\\.json|buffers/[\\w.]+\\.base)`, readEditorState],
  [`${PROJECT}/map\\.db`, askMap],
  [`${PROJECT}/(sharing|worktrees)\\.json|project/\\.orgtrack/traces/.+`, readLineage],
  [`${PROJECT}/history\\.db`, undoAndRedo],
  [`${PROJECT}/(origin|applied)\\.json`, applyWorktree],
  [`data/secrets\\.json|${PROJECT}/masked\\.json`, continueSession],
];

for (const archive of readdirSync(releases)) {
  test(`every store in ${archive} opens, and its Undo and Redo work`, async ({ world }) => {
    execFileSync("tar", ["-xpzf", join(releases, archive), "--no-same-owner", "-C", world.folder]);
    const isStore = (path: string) =>
      /^(data|project\/\.orgtrack)\//.test(path) && !PLAIN.test(path) && statSync(world.path(`../${path}`)).size > 0;
    const stores = filesOf(world.folder).filter(isStore);
    const patterns = CHECKS.map(([files]) => new RegExp(`^(${files})(-wal|-shm)?$`));
    const unread = stores.filter((path) => !patterns.some((pattern) => pattern.test(path)));
    expect(unread, "stores that no check reads").toEqual([]);

    const opened = await moveIn(world);
    for (const [files, check] of CHECKS) await test.step(files, () => check(opened));
    const troubles = filesOf(world.belayHome).filter((path) => /damaged|belay\.log/.test(path));
    expect(troubles, "nothing was set aside, and no fault was logged").toEqual([]);
  });
}

function replaceIn(file: string, from: string, to: string): void {
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(from, to));
}

/**
 * An upgrade leaves paths and addresses as they were, and a test has new ones. What a relink does not carry over is
 * copied to where Belay looks for it now, with no other change.
 */
async function moveIn(world: World): Promise<Opened> {
  const facts: Facts = JSON.parse(readFileSync(join(world.folder, "facts.json"), "utf8"));
  const { workspace, belayHome } = world;
  const [from, worktree] = [join(facts.folder, "project"), facts.worktree.replace(facts.folder, world.folder)];
  expect(await world.run("git", ["worktree", "repair", worktree])).toMatchObject({ status: 0 });
  world.forgetModel();
  for (const name of ["config.toml", "secrets.json"])
    replaceIn(join(belayHome, name), facts.origins.model, new URL(world.model.url).origin);
  const guard = await OAuthStandIn.start(world, { tools: [{ name: "look" }] });
  guard.description = "/described/elsewhere";
  guard.issuerPath = "/tenant";
  replaceIn(join(belayHome, "config.toml"), `${facts.origins.mcp}/mcp`, guard.server.url);

  const folders = () => readdirSync(join(belayHome, "workspaces")).map((name) => join(belayHome, "workspaces", name));
  const old = folders();
  const carryOver = async (folder: string, names: string[]) => {
    const known = folders();
    await world.cli("call", "history.size", JSON.stringify({ workspace: folder }));
    const [made = ""] = folders().filter((path) => !known.includes(path));
    for (const name of names) {
      const source = old.find((path) => existsSync(join(path, name))) ?? "";
      cpSync(join(source, name), join(made, name));
      if (existsSync(join(source, `${name}-wal`))) cpSync(join(source, `${name}-wal`), join(made, `${name}-wal`));
    }
  };
  await carryOver(workspace, ["trust.json", "window.json", "sharing.json", "map.db"]);
  expect(await world.cli("relink", from)).toMatchObject({ status: 0 });
  await carryOver(worktree, ["origin.json", "applied.json"]);
  return { world, server: await world.serve({ workspace: null }), workspace, worktree, guard, facts };
}

async function readSettings({ server }: Opened) {
  expect(await server.call("settings.get", {})).toMatchObject({ error: null, theme: "dark", max_tool_rounds: 77 });
  const { providers } = await server.call("models.providers", {});
  expect(providers).toContainEqual(expect.objectContaining({ name: "mine", is_default: true, key_source: "file" }));
}

async function readRecord({ server, workspace, facts: { sessions } }: Opened) {
  const listed = await server.call("sessions.list", { workspace });
  expect(listed).toContainEqual(expect.objectContaining({ id: sessions.talk, title: "A long output", rounds: 2 }));
  expect(listed).toContainEqual(expect.objectContaining({ id: sessions.main, rounds: 3, running: false }));
  for (const session of Object.values(sessions)) {
    const { events } = await server.call("sessions.events", { session });
    expect(ofType(events, "round_end").length, session).toBeGreaterThan(0);
    const trajectory = new Trajectory(server, session);
    for (const { id: step } of await trajectory.steps()) await server.call("trajectory.step", { session, step });
  }
  const main = new Trajectory(server, sessions.main);
  expect(await main.text(await main.find("shop.py"), "shop.py")).toContain("round(sum(prices), 2)");
}

async function searchRecord({ server, workspace, facts }: Opened) {
  const { hits } = await server.call("trajectory.search", { workspace, text: "chmod +x" });
  expect(hits).toMatchObject([{ session: facts.sessions.main }]);
}

async function readOriginals({ server, facts: { sessions, originals } }: Opened) {
  const session = sessions.talk;
  const last = await server.call("sessions.original", { session, id: originals.whole, offset: 11_999 });
  expect(last).toMatchObject({ lines: 12_000, text: expect.stringMatching(/row 12000\n$/) });
  const { text } = await server.call("sessions.original", { session, id: originals.part, limit: 100 });
  expect(text).toBe(LONG_OUTPUT.slice(0, LONG_OUTPUT.indexOf("row 101\n")));
}

async function readDatabases({ server, workspace }: Opened) {
  const connections = await server.call("db.connections", { workspace });
  expect(connections).toMatchObject([
    { settings: { name: "shop", kind: "sqlite", colour: "red" }, secret: "none" },
    { settings: { name: "stock", kind: "postgres", host: "db.example" }, secret: "file" },
  ]);
  const connection = connections[0]?.id ?? "";
  expect(await server.call("db.history", { workspace })).toMatchObject([
    { connection, sql: "SELEC 1", error: { code: "sql_failed" } },
    { connection, sql: expect.stringContaining("CREATE TABLE goods"), error: null },
  ]);
  const { results } = await server.call("db.run", { workspace, connection, console: "a", sql: "SELECT * FROM goods" });
  expect(results).toMatchObject([{ rows: [["rope"]] }]);
}

async function listDownloads({ server }: Opened) {
  const { downloads } = await server.call("local.status", {});
  expect(downloads).toMatchObject([{ source: expect.stringContaining("acme/Tiny-GGUF"), complete: true }]);
}

async function useSignIn({ world, server, workspace, guard, facts }: Opened) {
  // The challenge's file is named after the address, so Belay is made to write one that the old one then replaces.
  expect((await settled(world, server)).toy?.state).toBe("needs_sign_in");
  const folder = join(world.belayHome, "sign-ins");
  const challenges = readdirSync(folder).flatMap((name) => (name.endsWith(".json") ? [join(folder, name)] : []));
  const old = challenges.map((file) => readFileSync(file, "utf8")).find((text) => text.includes(facts.origins.mcp));
  for (const file of challenges) writeFileSync(file, old ?? "");
  for (const file of [...challenges, join(world.belayHome, "secrets.json")])
    replaceIn(file, facts.origins.mcp, new URL(guard.server.url).origin);
  const { url } = await server.call("mcp.sign_in", { workspace, name: "toy" });
  expect(url, "where the stored challenge leads").toContain(`${new URL(guard.server.url).origin}/authorize`);
  guard.refreshTokens.add(facts.refreshToken);
  await server.call("mcp.refresh", { workspace });
  expect((await settled(world, server)).toy).toMatchObject({ state: "ready", signed_in: true });
}

async function readEditorState({ server, workspace }: Opened) {
  expect(await server.call("workspace.info", { workspace })).toMatchObject({ trusted: true });
  expect(await server.call("workspace.state", { workspace })).toEqual({ sample: { tabs: ["shop.py"] } });
  const file = await server.call("files.read", { workspace, path: "run.sh" });
  expect(file).toMatchObject({ text: "echo ready\n", unsaved: { text: "echo unsaved\n" } });
  // The text that it was typed over is given once the file has moved on.
  writeFileSync(join(workspace, "run.sh"), "echo changed\n");
  expect(await server.call("files.read", { workspace, path: "run.sh" })).toMatchObject({
    unsaved: { base: "echo ready\n" },
  });
  writeFileSync(join(workspace, "run.sh"), "echo ready\n");
}

async function askMap({ server, workspace }: Opened) {
  const { symbols } = await server.call("map.manage", { workspace, action: "status" });
  expect(symbols, "before anything is indexed again").toBeGreaterThan(0);
  const { matches } = await server.call("map.query", { workspace, action: "node", query: "total" });
  expect(matches).toMatchObject([{ symbol: { name: "total", path: "shop.py" } }]);
}

async function readLineage({ world, server, workspace, facts: { sessions } }: Opened) {
  expect(await server.call("lineage.sharing", { workspace })).toEqual({ share: true, prompts: true });
  const blame = (through: Server, path: string) => through.call("git.blame", { workspace, path });
  for (const [path, session] of Object.entries({ "pruned.txt": sessions.pruned, "aside.txt": sessions.worktree }))
    expect(await blame(server, path), path).toMatchObject({ writers: [{ session, local: true }], problems: [] });

  world.environment.BELAY_HOME = join(world.folder, "colleague");
  const starting = world.serve({ workspace: null });
  world.environment.BELAY_HOME = world.belayHome;
  expect(await blame(await starting, "shop.py"), "from the traces alone").toMatchObject({
    writers: [{ session: sessions.main, local: false, title: "Round the total" }],
    problems: [],
  });
}

async function undoAndRedo({ world, server, workspace, facts: { sessions, trees } }: Opened) {
  const session = sessions.main;
  const { files } = await server.call("review.changes", { session });
  expect(Object.fromEntries(files.map(({ path, state, by }) => [path, `${state} ${by}`]))).toMatchObject({
    "shop.py": "kept tool",
    "old.txt": "pending command",
    "renamed.txt": "pending tool",
    "third.txt": "undone tool",
  });
  expect(treeOf(workspace)).toEqual(trees.now);
  await server.call("review.redo", { session });
  expect(treeOf(workspace)).toEqual(trees.redone);
  await server.call("review.undo", { session, all: true });
  expect(treeOf(workspace)).toEqual(trees.undone);
  await server.call("review.undo", { session, all: true, include_kept: true });
  expect(treeOf(workspace)).toEqual(trees.reverted);

  expect(world.git("diff", "--cached", "--name-only")).toBe("staged.txt\n");
  await server.call("review.undo", { session: sessions.staging });
  expect([world.git("diff", "--cached", "--name-only"), world.read("staged.txt")]).toEqual(["", null]);
  const [discard] = await server.call("git.snapshots", { workspace });
  await server.call("git.take_back", { workspace, snapshot: discard?.id ?? 0 });
  expect(world.read("draft.txt")).toBe("Discarded.\n");
}

async function applyWorktree({ world, server, workspace, worktree }: Opened) {
  expect(await server.call("workspace.info", { workspace: worktree }), "by its origin").toMatchObject({
    trusted: true,
  });
  // Without what was applied before, both sides would have added the file.
  world.write({ [join(worktree, "aside.txt")]: "Written again.\n" });
  expect(await server.call("worktrees.apply", { workspace, worktree })).toMatchObject({ conflicts: [] });
  expect(world.read("aside.txt")).toBe("Written again.\n");
}

async function continueSession({ world, facts }: Opened) {
  world.model.key = MODEL_KEY;
  world.write({ "copy.txt": `It is ${MASKED_VALUE}.\n` });
  const { texts } = await play(world, [read("copy.txt")], "--session", facts.sessions.main);
  expect(texts[0]).toContain("It is [hidden: TOKEN].");
  expect(allText(lastRequest(world))).toMatch(/Round the total.*Tidy up.*Add a third/s);
}
