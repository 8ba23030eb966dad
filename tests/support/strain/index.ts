import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Event, Notice } from "../../../ui/src/api/generated";
import { useRealServers } from "../language-servers";
import { call, type ModelRequest, type Step, say } from "../model";
import { listen } from "../notices";
import type { Server } from "../server";
import { until } from "../waiting";
import type { World } from "../world";
import { Worker } from "./workers";

const SESSIONS = 8;
const FLOOD_PROMPT = "Flood";
const FLOOD = "yes 'Compiling one more of the many parts of a very large project'";
const SAVED = "saved.txt";
const ASKED_ABOUT = "asked.py";

export interface StrainOptions {
  /** Chooses the moments of the kills. */
  seed: number;
  thinkingMs: number;
  /** Of the query, which is exported over and over. */
  rows: number;
}

type Load = "sessions" | "flood" | "language server" | "query" | "saves";

/**
 * `belay serve` with eight sessions, a flooding job, Pyright, a large query and a user's saves at once. It is
 * killed, and started again. Whatever it acknowledged has to hold afterwards, wherever the kills fell.
 */
export class Strain {
  readonly workers: Worker[];
  private readonly heard: Notice[][] = [];
  private readonly database: string;
  private random: number;
  private requests = 0;
  /** The number of the last save that was answered. */
  private saves = 0;

  constructor(
    private readonly world: World,
    private readonly options: StrainOptions,
  ) {
    this.random = options.seed;
    this.workers = Array.from(
      { length: SESSIONS },
      (_, index) => new Worker(world, `part${index}`, options.thinkingMs),
    );
    this.database = join(world.folder, "numbers.db");
    execFileSync("sqlite3", [this.database, "create table numbers (number)"]);
    world.write({ [SAVED]: "0", [ASKED_ABOUT]: "" });
    world.environment.BELAY_CONTEXT_WINDOW = "1000000";
    useRealServers(world);
    world.model.respond((request) => this.answer(request));
  }

  /** Runs `use` once every load has shown that it works, and kills the server at a random moment after it. */
  atFullStrain(use: (server: Server) => Promise<void>): Promise<void> {
    return this.live(async (server, working) => {
      await until("every load to work", () => working.size === 5);
      await use(server);
    });
  }

  /** Kills a server at a random moment, which may be before all the loads have begun. */
  killEarly(): Promise<void> {
    return this.live(async () => {});
  }

  /** Starts a server with no load, and checks that it has kept its word. */
  async start(): Promise<Server> {
    const { world } = this;
    const server = await world.serve();
    await server.call("workspace.open", { workspace: world.workspace });
    await server.call("workspace.trust", { workspace: world.workspace, trusted: true });
    await this.checkRecord(server);
    // The save that the kill met may have landed too.
    assert([this.saves, this.saves + 1].map(String).includes(world.read(SAVED) ?? ""), `save ${this.saves} was lost`);
    this.saves = Number(world.read(SAVED));
    return server;
  }

  /** Gives the numbers of events and steps that were checked. */
  async finish(): Promise<{ events: number; steps: number }> {
    const { world, workers } = this;
    const server = await this.start();
    // It has the next process settle a write that a kill cut short.
    const { version } = await this.readSaved(server);
    await server.call("files.save", { workspace: world.workspace, path: SAVED, text: "Last", version });

    const worked = workers.map((worker) => worker.onDisk());
    for (const worker of workers) await worker.checkUndo(server);
    for (const [index, worker] of workers.entries()) await worker.checkRedo(server, worked[index] ?? {});
    assert.equal(world.read(SAVED), "Last");
    assert.deepEqual(world.model.refusals, [], "a kill left a conversation that a service refuses");
    await server.stop();
    return { events: this.acknowledged().length, steps: workers.reduce((sum, { told }) => sum + told.size, 0) };
  }

  private async live(before: (server: Server, working: Set<Load>) => Promise<void>): Promise<void> {
    const server = await this.start();
    this.heard.push(await listen(server));
    // A kill between a session's start and its answer would leave the session unknown here.
    for (const worker of this.workers) await worker.keepBusy(server, new Set());
    const working = new Set<Load>();
    let isKilled = false;
    const loops = this.loads(server).map(async ([load, turn]) => {
      try {
        while (!isKilled) if (await turn()) working.add(load);
      } catch (error) {
        if (!isKilled) throw error;
      }
    });
    const moment = async (): Promise<void> => {
      await before(server, working);
      const wanted = this.requests + this.below(5 * SESSIONS);
      await until("the sessions to go on", () => isKilled || this.requests >= wanted, 1);
      await sleep(this.below(50));
    };
    try {
      await Promise.race([moment(), ...loops]);
    } finally {
      isKilled = true;
      await server.stop("SIGKILL");
      await Promise.allSettled(loops);
    }
  }

  /** A turn of each load, which tells whether it has been seen to work. */
  private loads(server: Server): [Load, () => Promise<boolean>][] {
    const { world, workers, options } = this;
    const { workspace } = world;
    const toldBefore = workers.map(({ told }) => told.size);
    let flooding = false;
    let revision = 0;

    const sessions = async (): Promise<boolean> => {
      await sleep(200);
      const list = await server.call("sessions.list", { workspace });
      const running = new Set(list.flatMap(({ id, running }) => (running ? [id] : [])));
      for (const worker of workers) await worker.keepBusy(server, running);
      return workers.every(({ told }, index) => told.size >= Number(toldBefore[index]) + 3);
    };
    const flood = async (): Promise<boolean> => {
      if (!flooding) await server.call("rounds.start", { workspace, prompt: FLOOD_PROMPT, approvals: "allow" });
      flooding = true;
      await sleep(500);
      const job = (await server.call("jobs.list", { workspace })).find(({ command }) => command === FLOOD);
      assert.equal(job?.status ?? "running", "running", "the flood has ended");
      return job !== undefined;
    };
    const languageServer = async (): Promise<boolean> => {
      const text = `print(unknown${++revision})\n`;
      await server.call("code.sync", { workspace, path: ASKED_ABOUT, revision, text });
      await sleep(1000);
      const files = await server.call("code.problems", { workspace });
      return files.some(({ problems }) => problems.some(({ message }) => message.includes("unknown")));
    };
    const query = async (): Promise<boolean> => {
      const { id: connection } = await server.call("db.open_file", { workspace, path: this.database });
      const sql = `with recursive all_of(number) as (select 1 union all select number + 1 from all_of limit ${options.rows})
        select number, hex(number * number) from all_of`;
      const path = join(world.folder, "numbers.csv");
      const { rows } = await server.call("db.export", {
        workspace,
        connection,
        sql,
        format: "csv",
        path,
        overwrite: true,
      });
      assert.equal(rows, options.rows);
      return true;
    };
    const saves = async (): Promise<boolean> => {
      await sleep(200);
      const { version } = await this.readSaved(server);
      await server.call("files.save", { workspace, path: SAVED, text: String(this.saves + 1), version });
      this.saves++;
      return true;
    };
    return [
      ["sessions", sessions],
      ["flood", flood],
      ["language server", languageServer],
      ["query", query],
      ["saves", saves],
    ];
  }

  private async readSaved(server: Server): Promise<{ version: string }> {
    const content = await server.call("files.read", { workspace: this.world.workspace, path: SAVED });
    assert("version" in content, `${SAVED} cannot be read`);
    return content;
  }

  private answer(request: ModelRequest): Step {
    // Thousands of long requests would fill this process.
    this.world.model.requests.length = 0;
    this.requests++;
    const { messages } = request.body;
    const prompt = messages.find(({ role }) => role === "user")?.content ?? "";
    const worker = this.workers.find(({ folder }) => prompt.startsWith(folder));
    if (worker) return worker.answer(request);
    return messages.at(-1)?.role === "tool"
      ? say("It runs.")
      : call("run_shell", { command: FLOOD, mode: "background" });
  }

  /** What a window was sent. Streamed pieces are left out, as the whole reply or result replaces them. */
  private acknowledged(): Event[] {
    const events = this.heard.flat().flatMap((notice) => (notice.type === "event" ? [notice.event] : []));
    return events.filter(({ type }) => type !== "reply_piece" && type !== "call_output");
  }

  private async checkRecord(server: Server): Promise<void> {
    const stored = new Map<number, Event>();
    for (const { id, running } of await server.call("sessions.list", { workspace: this.world.workspace })) {
      assert(!running, "a session of a killed process counts as running");
      const { events } = await server.call("sessions.events", { session: id });
      for (const event of events) stored.set(event.sequence, event);
      this.workers.find(({ session }) => session === id)?.checkSteps(events);
    }
    for (const event of this.acknowledged()) assert.deepEqual(stored.get(event.sequence), event);
  }

  private below(limit: number): number {
    this.random = (this.random * 48_271) % 2_147_483_647;
    return this.random % limit;
  }
}
