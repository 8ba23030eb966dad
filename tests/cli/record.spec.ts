import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Event, Session } from "../../ui/src/api/generated";
import { call, create, expect, hold, read, say, shell, test, type World } from "../support";
import { querySqlite } from "../support/databases/sqlite";
import { cliProgram } from "../support/paths";
import { markedId, ofType } from "./calling";
import { complete, recordOf, scriptFor } from "./conversations";
import { json, startRound } from "./running";
import { checkpoint, failure, filesOf, search, typeSecret } from "./trajectories";

/** Lines that compress to no less than half. */
const noise = (bytes: number): string =>
  `${randomBytes(bytes / 2)
    .toString("hex")
    .replace(/.{100}/g, "$&\n")}`;

const originalsSize = (world: World): number =>
  filesOf(world.belayHome)
    .filter((path) => path.startsWith("sessions"))
    .reduce((sum, path) => sum + statSync(join(world.belayHome, path)).size, 0);

const recordSize = async (world: World): Promise<number> =>
  statSync(await checkpoint(world, "record.db")).size + originalsSize(world);

/** A search checks its hits in the record, so it would not show an entry that was left in the index. */
async function stored(world: World) {
  const count = async (database: string, table: string) =>
    Number(await querySqlite(join(world.belayHome, database), `SELECT count(*) FROM ${table};`));
  return {
    events: await count("record.db", "events"),
    texts: await count("record.db", "texts"),
    entries: await count("search.db", "passages_docsize"),
    originals: originalsSize(world),
  };
}

test("a large result is stored once and compressed, and is loaded when it is asked for", async ({ world }) => {
  const output = noise(400_000);
  world.write({ output });
  await world.round([]);
  const empty = await recordSize(world);
  const { session } = await world.round([shell("cat output")]);
  const once = await recordSize(world);
  await world.round(Array(8).fill(shell("cat output")), { session });
  expect((await recordSize(world)) - once, "eight more take less than the first").toBeLessThan((once - empty) / 2);
  expect(once - empty, "the output and the cut result's original are both smaller").toBeLessThan(output.length * 1.4);

  const server = await world.serve();
  const whole = ofType(await recordOf(world, session), "call_end");
  const brief = ofType((await server.call("sessions.events", { session, brief: true })).events, "call_end");
  expect(brief).toMatchObject(Array(9).fill({ abridged: true }));
  expect(JSON.stringify(brief).length).toBeLessThan(9 * 10_000);
  expect(await server.call("sessions.event", { session, sequence: brief[8]?.sequence ?? 0 })).toEqual(whole[8]);
  expect((await server.call("sessions.original", { session, id: markedId(whole[8]?.result) })).text).toBe(output);
});

test("a long session is read from its end, in whole rounds", async ({ world }) => {
  const { session } = await world.round([create("a", "")]);
  for (const path of ["b", "c", "d"]) await world.round([create(path, "")], { session });
  const server = await world.serve();
  const pages: Event[][] = [];
  let before_round: number | undefined;
  do {
    const page = await server.call("sessions.events", { session, latest: 1, before_round });
    pages.unshift(page.events);
    before_round = page.earlier;
  } while (before_round !== undefined);
  expect(pages.map((events) => [...new Set(events.map(({ round }) => round))])).toEqual([[1], [2], [3], [4]]);
  expect(pages.flat()).toEqual(await recordOf(world, session));
});

test("sessions are renamed, archived and listed page by page", async ({ world }) => {
  const ids: string[] = [];
  for (const prompt of ["First", "Second", "Third"]) ids.push((await world.round([], { prompt })).session);
  const [first = "", second = "", third = ""] = ids;
  const titles = async (...options: string[]) =>
    (await json(world, "sessions", ...options)).map(({ title }: Session) => title);

  await world.cli("rename", first, "Größe 100%");
  await world.cli("archive", second);
  expect(await titles(), "a new name does not move a session up").toEqual(["Third", "Größe 100%"]);
  expect(await titles("--archived")).toEqual(["Second"]);
  expect(await titles("--limit", "1")).toEqual(["Third"]);

  const [server, workspace] = [await world.serve(), world.workspace];
  const listed = async (options: object) =>
    (await server.call("sessions.list", { workspace, ...options })).map(({ id }) => id);
  expect(await listed({ limit: 2 })).toEqual([third, second]);
  expect(await listed({ limit: 2, after: second })).toEqual([first]);
  for (const title of ["GRÖ", "%"]) expect(await listed({ title }), title).toEqual([first]);
  for (const title of ["", "  "]) {
    expect((await failure(server, "sessions.label", { session: first, title })).code).toBe("bad_request");
  }

  await world.cli("archive", second, "--undo");
  await world.cli("archive", first);
  await world.round([], { session: first, prompt: "Back again" });
  expect(await titles()).toEqual(["Größe 100%", "Third", "Second"]);
});

test("deleting asks about pending changes, and removes events, index entries and cached results", async ({ world }) => {
  const word = "龘靐齉";
  const shared = noise(20_000);
  world.write({ shared, own: noise(300_000) });
  const other = await world.round([read("shared"), shell("echo survivor")]);
  expect(await search(world, "survivor")).toHaveLength(1);
  const before = await stored(world);
  scriptFor(world, "Help", shell(`echo ${word} inside`), say("Helped."));
  const steps = [read("shared"), shell("cat own"), create("a", "a\n"), call("agent", { prompt: "Help" })];
  const { session, events, texts } = await complete(world, `Mind ${word}`, steps, "--approvals", "allow");
  expect(await search(world, word)).toHaveLength(2);
  for (const [name, count] of Object.entries(await stored(world))) {
    expect(count, name).toBeGreaterThan(before[name as keyof typeof before]);
  }
  const holders = () =>
    filesOf(world.belayHome).filter(
      (path) => path.startsWith("record.db") && readFileSync(join(world.belayHome, path)).includes(word),
    );
  expect(holders()).not.toEqual([]);

  const refused = await world.cli("delete", session);
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/1 file to review.*--yes/s)]);
  expect(await json(world, "sessions")).toHaveLength(2);
  expect((await world.cli("delete", session, "--yes")).status).toBe(0);

  expect(world.read("a")).toBe("a\n");
  expect(await json(world, "sessions")).toMatchObject([{ id: other.session }]);
  for (const gone of [session, ofType(events, "subagent_started")[0]?.subagent ?? ""]) {
    expect((await world.cli("show", gone)).stderr).toContain("no session");
  }
  for (const text of [word, "龘", texts[1]?.slice(20, 60) ?? ""])
    expect(await search(world, text, "--everywhere")).toEqual([]);
  expect(await stored(world)).toEqual(before);
  expect(holders(), "its bytes are overwritten").toEqual([]);

  expect(ofType(await recordOf(world, other.session), "call_end")[0]?.result, "a result that both had").toBe(texts[0]);
  expect(await search(world, shared.slice(10_100, 10_140))).toMatchObject([{ session: other.session }]);
  expect((await world.cli("delete", other.session)).status, "with nothing pending there is no question").toBe(0);
});

test("a session is not deleted under its running round", async ({ world, model }) => {
  const held = hold(say("Still here."));
  model.script(held);
  const { ended } = startRound(world);
  await held.reached;
  const [{ id }] = await json(world, "sessions");
  expect((await world.cli("delete", id, "--yes")).status).toBe(1);
  held.release();
  expect((await ended).status).toBe(0);
  expect(await search(world, "Still here")).toMatchObject([{ session: id }]);
});

test("on a terminal, deleting pending changes is a question", async ({ world }) => {
  world.environment.SHELL = "/bin/bash";
  const { session } = await world.round([create("a", "")]);
  const server = await world.serve();
  const { id: terminal } = await server.call("terminals.open", { workspace: world.workspace });
  const shown = async () => atob((await server.call("terminals.read", { terminal })).data);
  const command = `BELAY_HOME='${world.belayHome}' '${cliProgram()}' delete ${session}`;
  await server.call("terminals.write", { terminal, text: `${command}; echo first=$?; ${command}; echo second=$?\r` });

  await expect.poll(shown).toMatch(/1 file to review.*Delete it\?/s);
  await server.call("terminals.write", { terminal, text: "\r" });
  await expect.poll(shown).toMatch(/first=1.*Delete it\?/s);
  expect(await json(world, "sessions")).toHaveLength(1);
  await server.call("terminals.write", { terminal, text: "y\r" });
  await expect.poll(shown).toContain("second=0");
  expect(await json(world, "sessions")).toEqual([]);
});

test("deleting a session removes the logs of its commands, and no other's", async ({ world }) => {
  const [{ session }] = [await world.round([shell("echo first")]), await world.round([shell("echo second")])];
  expect((await world.cli("delete", session)).status).toBe(0);
  const names = readdirSync(world.belayHome, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\d-\w+\.log$/.test(name),
  );
  expect(names.map((name) => readFileSync(join(world.belayHome, name), "utf8"))).toEqual([
    expect.stringContaining("second"),
  ]);
});

test("the list and the chat's events mask a value that became a secret later", async ({ world }) => {
  const value = "made-up-7f3a9c";
  const { session } = await world.round([shell(`echo earlier=${value}`)], { prompt: `Use ${value}` });
  const sequence = ofType(await recordOf(world, session), "call_end")[0]?.sequence ?? 0;
  await typeSecret(world, value);
  const server = await world.serve();
  for (const answer of [
    await server.call("sessions.list", { workspace: world.workspace }),
    await server.call("sessions.events", { session }),
    await server.call("sessions.event", { session, sequence }),
  ]) {
    expect(JSON.stringify(answer)).toMatch(/(Use |earlier=)\[hidden/);
    expect(JSON.stringify(answer)).not.toContain(value);
  }
});
