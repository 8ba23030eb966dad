import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Event } from "../../../ui/src/api/generated";
import { create, edit, type ModelRequest, type Step, say, shell } from "../model";
import type { Server } from "../server";
import type { World } from "../world";

const STEPS_PER_ROUND = 9;
const LAST_LINE = "// The end\n";

/** One session, which works in a folder of its own, round after round. */
export class Worker {
  session?: string;
  /** The steps whose results the model was sent, which is Belay's word that they were done. */
  readonly told = new Map<number, string>();
  private steps = 0;
  private readonly before: Record<string, string>;

  constructor(
    private readonly world: World,
    readonly folder: string,
    private readonly thinkingMs: number,
  ) {
    world.write({ [`${folder}/notes.txt`]: LAST_LINE, [`${folder}/log.txt`]: "Begun\r\n" });
    this.before = this.onDisk();
  }

  /** Starts a round, unless one is running. */
  async keepBusy(server: Server, running: Set<string>): Promise<void> {
    if (this.session && running.has(this.session)) return;
    const { workspace } = this.world;
    const round = { workspace, session: this.session, prompt: this.folder, approvals: "allow" } as const;
    this.session = (await server.call("rounds.start", round)).session;
  }

  answer({ body }: ModelRequest): Step {
    const last = body.messages.at(-1);
    if (last?.role === "tool") this.told.set(Number(last.tool_call_id?.split("_")[1]), last.content ?? "");
    const number = ++this.steps;
    const pause = () => sleep(this.thinkingMs);
    if (number % (STEPS_PER_ROUND + 1) === 0) return { ...say("Done."), pause };
    const calls = this.work(number).step.calls?.map((call) => ({ ...call, id: `call_${number}` }));
    return { text: `Step ${number} is next.`, pause, calls };
  }

  /** No step depends on an earlier one, as a kill may have cut that short. */
  private work(number: number): { step: Step; path: string; line: string } {
    const line = `step ${number}\n`;
    const [notes, made, log] = [
      `${this.folder}/notes.txt`,
      `${this.folder}/made${number}.txt`,
      `${this.folder}/log.txt`,
    ];
    if (number % 3 === 0) return { step: edit(notes, LAST_LINE, line + LAST_LINE), path: notes, line };
    if (number % 3 === 1) return { step: create(made, line), path: made, line };
    return { step: shell(`echo step ${number} >> ${log}`), path: log, line };
  }

  /** Each step that the model heard of, or that the record calls done, is both in the record and on the disk. */
  checkSteps(events: Event[]): void {
    const ends = events.flatMap((event) => (event.type === "call_end" ? [event] : []));
    for (const [number, result] of this.told) {
      const end = ends.find(({ call }) => call === `call_${number}`);
      assert.equal(end?.outcome, "done", `${this.folder}: step ${number}, of which the model was told: ${result}`);
    }
    for (const { call, outcome, result } of ends) {
      assert(outcome === "done" || outcome === "interrupted", `${this.folder}: ${call} ${outcome}: ${result}`);
      const { path, line } = this.work(Number(call.split("_")[1]));
      if (outcome === "done") assert(this.world.read(path)?.includes(line), `${path} has lost ${line}`);
    }
  }

  /** A command that ran beside another session's is `background` for both, so those changes are chosen too. */
  async checkUndo(server: Server): Promise<void> {
    const { session = "", folder } = this;
    const { files } = await server.call("review.changes", { session });
    const paths = files.map(({ path }) => path).filter((path) => path.startsWith(`${folder}/`));
    assert(paths.length > 0, `${folder} has no changes to review`);
    const undone = await server.call("review.undo", { session, all: true, paths, include_background: true });
    assert.deepEqual(undone.conflicts, [], `${folder}: Undo met conflicts`);
    assert.deepEqual(this.onDisk(), this.before, `${folder} after Undo`);
  }

  async checkRedo(server: Server, wanted: Record<string, string>): Promise<void> {
    const redone = await server.call("review.redo", { session: this.session ?? "" });
    assert.deepEqual(redone.conflicts, [], `${this.folder}: Redo met conflicts`);
    assert.deepEqual(this.onDisk(), wanted, `${this.folder} after Redo`);
  }

  /** Each file's mode and text. */
  onDisk(): Record<string, string> {
    const { world, folder } = this;
    const paths = readdirSync(world.path(folder)).map((name) => `${folder}/${name}`);
    return Object.fromEntries(paths.map((path) => [path, `${statSync(world.path(path)).mode} ${world.read(path)}`]));
  }
}
