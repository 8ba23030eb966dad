import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Event } from "../../ui/src/api/generated";
import { expect, hold, read, say, shell, test, together, type World } from "../support";
import { cliProgram } from "../support/paths";
import { ofType } from "./calling";
import { until } from "./commands";
import { recordOf } from "./conversations";
import { eventsOf, json } from "./running";
import { checkpoint, search } from "./trajectories";

/** Has the model read a new file of noise in each reply, until the result is called. */
function readOnAndOn(world: World, limit: number): () => void {
  let count = 0;
  let isOver = false;
  world.model.respond(() => {
    if (isOver) return undefined;
    if (++count > limit) return hold();
    world.write({
      [`part${count}`]: `${randomBytes(3000)
        .toString("hex")
        .replace(/.{100}/g, "$&\n")}`,
    });
    return together(say(`Reading part ${count}.`), read(`part${count}`));
  });
  return () => {
    isOver = true;
  };
}

/** An event is acknowledged once it has been printed. Streamed pieces are replaced by design. */
async function expectRecorded(world: World, printed: Event[]): Promise<string> {
  const session = printed[0]?.session ?? "";
  const lasting = (events: Event[]) => events.filter(({ type }) => type !== "reply_piece" && type !== "call_output");
  expect(lasting(await recordOf(world, session)).slice(0, lasting(printed).length)).toEqual(lasting(printed));
  const latest = ofType(printed, "call_end").at(-1)?.result.slice(-60, -20) ?? "";
  expect(await search(world, latest)).toMatchObject([{ session, place: "result" }]);
  return session;
}

/** A limit on the size of files fails writes as a full disk does. */
const withRoomFor = (world: World, kilobytes: number, ...args: string[]) =>
  world.run("bash", ["-c", `trap '' XFSZ; ulimit -f ${kilobytes}; exec "$0" "$@"`, cliProgram(), ...args]);

test("a kill loses no acknowledged event", async ({ world }) => {
  const end = readOnAndOn(world, 150);
  let session = "";
  for (const count of [9, 22, 35]) {
    const child = world.spawn(cliProgram(), ["run", "Read on", "--json"]);
    const lines: string[] = [];
    for await (const line of createInterface({ input: child.stdout })) {
      if (lines.push(line) === count) child.kill("SIGKILL");
    }
    // The kill may cut the last line short.
    const printed = eventsOf(lines.slice(0, Math.max(count, lines.length - 1)).join("\n"));
    session = await expectRecorded(world, printed);
  }
  end();
  expect(await world.round([], { session })).toMatchObject({ round: 2, stop: "done" });
});

test("a kill keeps the output and the half of a reply that had been shown", async ({ world, model }) => {
  const server = await world.serve();
  async function killAfter(shown: string): Promise<Event[]> {
    const child = world.spawn(cliProgram(), ["run", "Go", "--json", "--approvals", "allow"]);
    let session = "";
    for await (const line of createInterface({ input: child.stdout })) {
      session ||= JSON.parse(line).session;
      if (line.includes(shown)) break;
    }
    child.kill("SIGKILL");
    await once(child, "exit");
    // The next round closes the one that was killed.
    await world.round([], { session });
    for (const format of ["jsonl", "markdown"] as const) {
      expect((await server.call("trajectory.export", { session, format })).text, format).toContain(shown);
    }
    return (await recordOf(world, session)).filter(({ round }) => round === 1);
  }

  model.script(shell(`echo before$((6 * 7)); ${until("gate")}`));
  expect(ofType(await killAfter("before42"), "call_end")).toMatchObject([
    { outcome: "interrupted", detail: { output: "before42\n" } },
  ]);
  world.write({ "../gate": "" });
  expect(await search(world, "before42")).toMatchObject([{ tool: "run_shell", place: "result" }]);

  model.script(hold(say("Halfway"), " and the rest."));
  expect(ofType(await killAfter("Halfway"), "reply")).toMatchObject([{ text: "Halfway" }]);
  expect(await search(world, "Halfway")).toMatchObject([{ place: "message" }]);
});

test("a full disk ends the round with a clear error, and loses no acknowledged event", async ({ world }) => {
  await world.round([]);
  const end = readOnAndOn(world, 150);
  const { status, stdout, stderr } = await withRoomFor(world, 400, "run", "Read on", "--json");
  const printed = eventsOf(stdout);
  expect([status, printed.at(-1)]).toMatchObject([1, { type: "round_end", stop: "error" }]);
  expect(stderr).toContain("disk has room");

  const session = await expectRecorded(world, printed.slice(0, -1));
  end();
  expect(await world.round([], { session })).toMatchObject({ round: 2, stop: "done" });
  expect(readdirSync(world.belayHome).filter((name) => name.includes("damaged"))).toEqual([]);
});

test("an export that meets a full disk leaves the old file", async ({ world }) => {
  const { session } = await world.round([shell("seq 200000")]);
  world.write({ "out.jsonl": "mine\n" });
  expect((await withRoomFor(world, 1000, "export", session, "--output", "out.jsonl", "--force")).status).toBe(1);
  expect([readdirSync(world.workspace), world.read("out.jsonl")]).toEqual([["out.jsonl"], "mine\n"]);
});

const PAGE = 4096;

const damages: Record<string, (bytes: Buffer) => Buffer> = {
  "from its first byte": () => Buffer.from("not a database\n".repeat(500)),
  "behind a sound first page": (bytes) => bytes.fill(0xa5, PAGE),
};

async function damage(world: World, name: string, how: (bytes: Buffer) => Buffer): Promise<Buffer> {
  const path = await checkpoint(world, name);
  const damaged = how(readFileSync(path));
  writeFileSync(path, damaged);
  return damaged;
}

for (const [where, how] of Object.entries(damages)) {
  test(`a record that is damaged ${where} is set aside as it is, and reported`, async ({ world }) => {
    await world.round([shell("echo lost-words")]);
    expect(await search(world, "lost-words")).toHaveLength(1);
    const damaged = await damage(world, "record.db", how);

    // Damage that only a query meets fails that command, and the next one sets the file aside.
    const told = [await world.cli("sessions"), await world.cli("sessions")];
    const aside = readdirSync(world.belayHome).filter((name) => /^record\.db\.damaged-\d+$/.test(name));
    expect(aside).toHaveLength(1);
    expect(told.map(({ stderr }) => stderr).join()).toContain(aside[0]);
    expect(told[1]?.status).toBe(0);

    const { session } = await world.round([shell("echo fresh-words")]);
    expect(await json(world, "sessions")).toMatchObject([{ id: session }]);
    expect(await search(world, "-words"), "the old record's index is not trusted").toMatchObject([
      { session, snippet: expect.stringContaining("fresh-words") },
    ]);
    expect(readFileSync(join(world.belayHome, aside[0] ?? "")).equals(damaged)).toBe(true);
  });
}

test("an index that is damaged or missing is made again, and the record is untouched", async ({ world }) => {
  const { session } = await world.round([shell("echo needle")]);
  const recorded = await recordOf(world, session);
  const hits = await search(world, "needle");
  expect(hits).toHaveLength(1);
  for (const [where, how] of Object.entries(damages)) {
    await damage(world, "search.db", how);
    expect(await search(world, "needle"), where).toEqual(hits);
  }
  rmSync(await checkpoint(world, "search.db"));
  expect(await search(world, "needle")).toEqual(hits);

  await damage(world, "search.db", (bytes) => bytes.fill(0xa5, PAGE));
  await world.round([shell("echo needle")]);
  expect(await search(world, "needle"), "a round does not need the index").toHaveLength(2);
  expect(await recordOf(world, session)).toEqual(recorded);
});
