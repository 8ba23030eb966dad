import type { Session } from "../../ui/src/api/generated";
import { call, create, edit, expect, remove, say, shell, test, together } from "../support";
import { lastRequest, numberedLines } from "./calling";
import { allText, complete, expectValid, scriptFor } from "./conversations";
import { json, results } from "./running";
import { snapshot, stamps, Trajectory } from "./trajectories";

const original = numberedLines(9);

test("restoring to a step within a round keeps the user's edits, takes kept changes, and can be redone", async ({
  world,
}) => {
  world.write({ a: original, old: "old\n" });
  const { session } = await world.round([
    edit("a", "line 2", "early"),
    shell("echo first > built"),
    edit("a", "line 5", "late"),
    shell("echo second >> built; touch extra"),
    remove("old"),
  ]);
  await world.round([create("next", "next\n")], { session });
  await world.cli("keep", session, "--file", "built");
  world.write({ a: `${world.read("a")}mine\n` });
  const latest = snapshot(world.workspace);
  const server = await world.serve();
  const after_step = await new Trajectory(server, session).find("echo first");

  const untouched = stamps(world.workspace);
  const plan = await server.call("review.undo", { session, after_step, include_kept: true, dry_run: true });
  expect(plan).toMatchObject({ applied: false, kept_files: 1, conflicts: [], rounds: [1, 2] });
  expect(plan.files.map(({ path }) => path).sort()).toEqual(["a", "built", "extra", "next", "old"]);
  expect(stamps(world.workspace)).toEqual(untouched);

  const restored = { a: `${original.replace("line 2", "early")}mine\n`, built: "first\n", old: "old\n" };
  await json(world, "undo", session, "--after-step", after_step);
  expect(snapshot(world.workspace), "what is kept stays unless it is asked for").toEqual({
    ...restored,
    built: latest.built,
  });
  await json(world, "redo", session);
  expect(snapshot(world.workspace)).toEqual(latest);

  await json(world, "undo", session, "--after-step", after_step, "--include-kept");
  expect(snapshot(world.workspace)).toEqual(restored);
  await json(world, "redo", session);
  expect(snapshot(world.workspace)).toEqual(latest);

  await server.call("review.undo", { session, after_step, include_kept: true });
  await complete(world, "Go on", [], "--session", session);
  expect(allText(lastRequest(world)), "the conversation stays, and the model is told").toMatch(/late.*undid.*extra/s);
  await json(world, "undo", session, "--all", "--include-kept");
  expect(snapshot(world.workspace)).toEqual({ a: `${original}mine\n`, old: "old\n" });
});

test("a restore that meets a conflict or an unknown step changes nothing", async ({ world }) => {
  world.write({ a: original });
  scriptFor(world, "Help", create("first", "1\n"), create("second", "2\n"), say("Helped."));
  const { session } = await world.round([call("agent", { prompt: "Help" }), edit("a", "line 5", "late")]);
  world.write({ a: original.replace("line 5", "mine") });
  const step = await new Trajectory(await world.serve(), session).find("first");
  const untouched = stamps(world.workspace);

  const refused = await world.cli("undo", session, "--after-step", step, "--json");
  expect([refused.status, JSON.parse(refused.stdout)]).toMatchObject([3, { conflicts: [{ path: "a" }] }]);
  for (const unknown of ["999999", "no such step", ""]) {
    const { status, stderr } = await world.cli("undo", session, "--after-step", unknown);
    expect([status, stderr]).toEqual([1, expect.stringContaining("step")]);
  }
  expect((await world.cli("undo", session, "--after-step", step, "--all")).status).toBe(2);
  expect(stamps(world.workspace)).toEqual(untouched);

  await json(world, "undo", session, "--after-step", step, "--on-conflict", "skip");
  expect(snapshot(world.workspace)).toEqual({ a: original.replace("line 5", "mine"), first: "1\n" });
});

test("a fork at a step ends there, replays the copied steps, and restores only its own changes", async ({ world }) => {
  world.write({ a: "one\n" });
  scriptFor(world, "Help", shell("echo inside"), say("Helped."));
  const { session } = await world.round([
    edit("a", "one", "two"),
    together(shell("echo kept-half"), shell("echo dropped-half > b")),
    call("agent", { prompt: "Help" }),
    edit("a", "two", "three"),
  ]);
  const server = await world.serve();
  const source = new Trajectory(server, session);
  const steps = await source.steps();
  const untouched = stamps(world.workspace);

  const fork: Session = await json(world, "fork", session, "--step", await source.find("kept-half"));
  expect(fork).toMatchObject({ rounds: 1, running: false, pending_files: 0 });
  expect(stamps(world.workspace)).toEqual(untouched);
  await complete(world, "Another way", [create("c", "c\n")], "--session", fork.id);
  expectValid([lastRequest(world)]);
  expect(results(world)[1]).toContain("kept-half");
  expect(JSON.stringify(lastRequest(world).messages)).not.toMatch(/Helped|"three/);

  const forked = new Trajectory(server, fork.id);
  const copied = await forked.find("kept-half");
  expect(await forked.text(copied, "a")).toBe("two\n");
  await server.call("review.undo", { session: fork.id, after_step: copied, include_kept: true });
  expect(snapshot(world.workspace)).toEqual({ a: "three\n", b: "dropped-half\n" });

  const late = await server.call("sessions.fork", { session, step: await source.find("echo inside") });
  await complete(world, "After the subagent", [], "--session", late.id);
  expectValid([lastRequest(world)]);
  expect(lastRequest(world).messages.findLast(({ tool_calls }) => tool_calls)).toMatchObject({
    tool_calls: [{ function: { name: "agent" } }],
  });
  expect(await source.steps()).toEqual(steps);
  expect((await world.cli("fork", session, "--step", "999999")).status).toBe(1);
  expect(await json(world, "sessions")).toHaveLength(3);
});
