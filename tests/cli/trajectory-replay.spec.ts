import { rmSync } from "node:fs";
import type { FileStatus, StepFile } from "../../ui/src/api/generated";
import {
  call,
  create,
  edit,
  expect,
  remove,
  type Server,
  type Step,
  say,
  shell,
  test,
  together,
  type World,
} from "../support";
import { numberedLines } from "./calling";
import { ServedRound } from "./commands";
import { json } from "./running";
import { failure, type Snapshot, snapshot, stamps, Trajectory } from "./trajectories";

const SEEDS = Number(process.env.BELAY_SEEDS ?? 2);
const ROUNDS = 4;

const differing = (one: Snapshot, other: Snapshot): string[] =>
  Object.keys({ ...one, ...other }).filter((path) => one[path] !== other[path]);

/** What the workspace held around a step, by looking at it. */
interface Seen {
  before: Snapshot;
  after: Snapshot;
  /** Each file that the session had changed by then, as it was before the first change. */
  found: Record<string, string | undefined>;
}

/** Plays the agent and the user by chance, and notes the files after every step. */
class RandomSession {
  session: string | undefined;
  readonly seen = new Map<string, Seen>();
  private readonly found: Seen["found"] = {};
  private serial = 0;

  constructor(
    private readonly world: World,
    private readonly server: Server,
    private state: number,
  ) {}

  async playRound(number: number): Promise<void> {
    const { world, server } = this;
    const agent = await this.watch(async () => {
      const round = await ServedRound.start(world, server, { session: this.session, approvals: "allow" });
      this.session = round.session;
      return round;
    });
    const work = async (calls: number): Promise<void> => {
      for (let made = 0; made < calls; made++) {
        await this.watch(() => agent.do(this.anyCall()));
        if (this.below(4) === 0) await this.save();
      }
    };
    await work(5);
    if (number % 2 === 0) {
      await this.watch(() => agent.do(call("agent", { prompt: "Take over" })));
      await work(3);
      await this.watch(() => agent.do(say("Handed back.")));
      await work(2);
    }
    await this.watch(() => agent.finish());
  }

  async review(number: number): Promise<void> {
    const { server, session = "" } = this;
    await this.save();
    const paths = number === 1 ? (await server.call("review.changes", { session })).files.slice(0, 1) : [];
    const on_conflict = this.pick(["skip", "restore"] as const);
    await this.watch(() => server.call("review.undo", { session, paths: paths.map(({ path }) => path), on_conflict }));
    if (number === 2 && (await server.call("review.changes", { session })).can_redo) {
      await this.save();
      await this.watch(() => server.call("review.redo", { session, on_conflict }));
    }
    await this.save();
  }

  /** The steps that an action adds have the files as it left them. */
  private async watch<Result>(act: () => Promise<Result>): Promise<Result> {
    const before = snapshot(this.world.workspace);
    const result = await act();
    const after = snapshot(this.world.workspace);
    for (const path of differing(before, after)) if (!(path in this.found)) this.found[path] = before[path];
    for (const { id } of await new Trajectory(this.server, this.session ?? "").steps()) {
      if (!this.seen.has(id)) this.seen.set(id, { before, after, found: { ...this.found } });
    }
    return result;
  }

  private async save(): Promise<void> {
    const [path, text] = this.anyFile();
    await this.server.call("files.save", { workspace: this.world.workspace, path, text: `${this.word()}\n${text}` });
  }

  private anyCall(): Step {
    const [path, text] = this.anyFile();
    const [other] = this.anyFile();
    const fresh = `${this.pick(["", "src/", "src/語 "])}${this.word()}.txt`;
    const line = this.pick(text.trimEnd().split("\n"));
    const changes = [
      create(fresh, `${this.word()}\n`),
      create(path, `${text}${this.word()}\n`),
      edit(path, `${line}\n`, `${this.word()}\n${line}\n`),
      call("move_file", { from: path, to: fresh }),
      shell(`echo ${this.word()} | tee -a '${path}' >> '${other}'`),
      shell(`mkdir -p src; cp '${path}' '${fresh}'; echo ${this.word()} >> '${fresh}'; exit 1`),
      shell(`mkdir -p src; mv '${path}' '${fresh}'`),
      call("read_file", { path }),
    ];
    const canSpare = Object.keys(snapshot(this.world.workspace)).length > 3;
    return this.pick([...changes, ...(canSpare ? [remove(path), shell(`rm '${path}'`)] : [])]);
  }

  private anyFile(): [path: string, text: string] {
    return this.pick(Object.entries(snapshot(this.world.workspace)));
  }

  private word(): string {
    return `word${++this.serial}`;
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  private below(limit: number): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state % limit;
  }
}

/** By path, with a rename as the deletion and the addition that a folder shows. */
function statuses(files: StepFile[]): Record<string, FileStatus> {
  const byPath: Record<string, FileStatus> = {};
  for (const { path, from, status } of files) {
    byPath[path] = status === "renamed" ? "added" : status;
    if (from !== undefined) byPath[from] = "deleted";
  }
  return byPath;
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`replay at every step equals the files as they then were, and writes nothing (seed ${seed})`, async ({
    world,
  }) => {
    for (const path of ["a.txt", "b.txt", "c.txt", "src/d.txt", "src/e.txt"]) {
      world.write({ [path]: `${path}\n${numberedLines(6)}` });
    }
    const recording = await world.serve();
    const played = new RandomSession(world, recording, seed * 7919);
    for (let round = 1; round <= ROUNDS; round++) {
      await played.playRound(round);
      if (round < ROUNDS) await played.review(round);
    }
    await recording.stop();

    // Whatever replay took from the workspace would now be wrong.
    for (const path of Object.keys(snapshot(world.workspace))) world.write({ [path]: "Months later\n" });
    const untouched = stamps(world.workspace);
    const [server, session = ""] = [await world.serve(), played.session];
    const recorded = await server.call("sessions.events", { session });
    const steps = await new Trajectory(server, session).steps();
    expect(steps.map(({ id }) => id).sort()).toEqual([...played.seen.keys()].sort());
    expect(steps.toSorted((a, b) => a.moment - b.moment)).toEqual(steps);
    expect(steps.filter(({ subagent, kind }) => subagent && kind === "call")).toHaveLength(6);

    for (const [index, { id: step, kind, subject, files: own = [] }] of steps.entries()) {
      const { before, after, found } = played.seen.get(step) as Seen;
      const where = `step ${index + 1}, ${kind} ${subject}`;
      const changed = differing(before, after);
      if (kind === "call") expect(Object.keys(statuses(own)).sort(), where).toEqual(changed.sort());

      const { files } = await server.call("trajectory.files", { session, step });
      const listed = statuses(files);
      expect(Object.keys(found), where).toEqual(expect.arrayContaining(Object.keys(listed)));
      for (const [path, first] of Object.entries(found)) {
        const at = { session, step, path };
        const { diff, uncertain } = await server.call("trajectory.file", at);
        expect([diff.new.text, uncertain], `${path} at ${where}`).toEqual([after[path] ?? null, false]);
        if (first !== after[path]) {
          const status = first === undefined ? "added" : after[path] === undefined ? "deleted" : "modified";
          expect(listed[path], `${path} at ${where}`).toBe(status);
        }
        if (!changed.includes(path)) continue;
        const oldName = own.find((file) => file.path === path)?.from ?? path;
        expect(diff.old.text, `${path} before ${where}`).toBe(before[oldName] ?? null);
        const whole = await server.call("trajectory.file", { ...at, since_start: true });
        expect(whole.diff.old.text, `${path} as it was found, at ${where}`).toBe(first ?? null);
      }
    }
    expect(stamps(world.workspace)).toEqual(untouched);
    expect(await server.call("sessions.events", { session })).toEqual(recorded);
  });
}

test("replay tells one reply's calls apart, doubts an outside edit, and needs no workspace", async ({ world }) => {
  world.write({ a: "one\n" });
  const { session } = await world.round([together(edit("a", "one", "two"), edit("a", "two", "three"))]);
  world.write({ a: "three\nmine\n" });
  await world.round([shell("echo four >> a")], { session, prompt: "Go on" });
  rmSync(world.workspace, { recursive: true });
  world.write({ elsewhere: "" });

  const server = await world.serve({ workspace: null });
  const trajectory = new Trajectory(server, session);
  const calls = (await trajectory.steps()).filter(({ kind }) => kind === "call");
  const replay = () => Promise.all(calls.map(({ id }) => trajectory.text(id, "a")));
  const versions = ["two\n", "three\n", "three\nmine\nfour\n"];
  expect(await replay()).toEqual(versions);
  const between = await server.call("trajectory.file", { session, step: await trajectory.find("Go on"), path: "a" });
  expect(between.uncertain).toBe(true);
  for (const path of ["elsewhere", "../data/record.db"]) {
    const { code } = await failure(server, "trajectory.file", { session, step: calls[0]?.id ?? "", path });
    expect(code, path).toMatch(/not_found|outside_workspace/);
  }

  rmSync(world.workspace, { recursive: true });
  expect(await replay()).toEqual(versions);
});

test("after gc, replay says which rounds it has lost, and a tool's patch remains", async ({ world }) => {
  world.write({ a: "one\n" });
  const { session } = await world.round([edit("a", "one", "two")]);
  await world.cli("keep", session);
  expect(await json(world, "gc", "--older-than", "0")).toMatchObject({ rounds: 1 });
  const server = await world.serve();
  const step = (await new Trajectory(server, session).steps()).find(({ kind }) => kind === "call")?.id ?? "";
  expect(await server.call("trajectory.files", { session, step })).toMatchObject({ pruned_rounds: [1] });
  expect(await failure(server, "trajectory.file", { session, step, path: "a" })).toMatchObject({ code: "not_found" });
  const detail = await server.call("trajectory.step", { session, step });
  expect(detail.step.files).toEqual([{ path: "a", status: "modified", added: 1, removed: 1 }]);
  expect(detail.events.at(-1)).toMatchObject({ detail: { edit: { patch: expect.stringContaining("+two") } } });
  expect((await world.cli("export", session, "--format", "markdown")).stdout).toContain("-one\n+two");
});
