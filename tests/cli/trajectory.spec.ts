import { askFirst, call, create, edit, expect, fail, read, say, shell, test, together } from "../support";
import { ofType } from "./calling";
import { background, ServedRound, until } from "./commands";
import { bodies, run, scriptFor } from "./conversations";
import { failure, search, Trajectory } from "./trajectories";

test("the steps hold every call with its files, its subagent, and what the model was sent", async ({
  world,
  model,
}) => {
  world.write({ a: "one\n" });
  const child = scriptFor(world, "Look around", create("note", "1\n2\n"), say("Nothing odd."));
  const { session } = await world.round([
    together(say("I will read it."), read("a"), edit("a", "one", "two")),
    shell("echo made > built; echo broken; exit 3"),
    call("agent", { prompt: "Look around" }),
    call("read_file", "{not json"),
  ]);
  model.script(fail(400, "The model fell over."));
  await run(world, "Once more", "--session", session);

  const server = await world.serve();
  const { rounds, steps } = await server.call("trajectory.steps", { session });
  const own = steps.filter(({ subagent }) => !subagent);
  expect(own).toMatchObject([
    { kind: "prompt", round: 1, subject: "Make the change" },
    { kind: "reply", subject: "I will read it.", usage: { output_tokens: 20 } },
    { tool: "read_file", call_kind: "read", outcome: "done", paths: ["a"], summary: "1 line" },
    { tool: "edit_file", call_kind: "change", files: [{ path: "a", status: "modified", added: 1, removed: 1 }] },
    { call_kind: "command", outcome: "failed", exit_code: 3, files: [{ path: "built", status: "added", added: 1 }] },
    { tool: "agent", outcome: "done", duration_ms: expect.any(Number) },
    { tool: "read_file", outcome: "failed" },
    { kind: "reply", subject: "Done." },
    { kind: "prompt", round: 2 },
    { kind: "halt", round: 2, subject: expect.stringContaining("fell over") },
  ]);
  const nested = steps.filter(({ subagent }) => subagent);
  expect(steps.slice(6, 6 + nested.length)).toEqual(nested);
  expect(nested.slice(-2)).toMatchObject([
    { parent: own[5]?.id, round: 1, files: [{ path: "note", added: 2 }] },
    { parent: own[5]?.id, subject: "Nothing odd." },
  ]);
  expect(rounds).toMatchObject([
    { stop: "done", usage: { output_tokens: 140 }, files: [{ path: "a" }, { path: "built" }, { path: "note" }] },
    { stop: "error", files: [] },
  ]);
  expect((await server.call("trajectory.steps", { session, from_round: 2 })).steps).toEqual(steps.slice(-2));

  const { events } = await server.call("trajectory.step", { session, step: own[3]?.id ?? "" });
  expect(ofType(events, "reply")[0]?.calls.map((made) => JSON.parse(made.arguments))).toEqual([
    { file_path: "a", old_string: "one", new_string: "two" },
  ]);
  expect(ofType(events, "call_end")).toMatchObject([{ result: expect.stringContaining("+two") }]);

  const parent = bodies(world).filter((body) => !child.includes(body));
  const answered = [
    [own[0], parent[0]],
    [own[3], parent[0]],
    [own[4], parent[1]],
    [nested.at(-1), child[1]],
    [own[7], parent[4]],
    [own[8], parent[5]],
  ] as const;
  for (const [step, body] of answered) {
    const { messages } = await server.call("trajectory.request", { session, step: step?.id ?? "" });
    expect(
      messages.map(({ role, text, calls }) => [role, text, calls.length]),
      step?.subject,
    ).toEqual(body?.messages.map(({ role, content, tool_calls }) => [role, content ?? "", tool_calls?.length ?? 0]));
  }

  for (const method of ["trajectory.step", "trajectory.request", "trajectory.files"] as const) {
    expect((await failure(server, method, { session, step: "999999" })).code, method).toBe("not_found");
  }
  expect((await failure(server, "trajectory.steps", { session: "nobody" })).code).toBe("not_found");
});

test("another process follows a running call, and the step keeps its id and its approval", async ({ world }) => {
  askFirst(world);
  const agent = await ServedRound.start(world);
  const { session } = agent;
  const watcher = await world.serve();
  const trajectory = new Trajectory(watcher, session);
  await agent.asking(create("a", ""), { allow: false });
  const running = agent.asking(shell(`echo so-far; touch b; ${until("gate")}`), { allow: true });

  await expect.poll(async () => (await trajectory.steps()).at(-1)?.approval?.allowed).toBe(true);
  const step = await trajectory.find("so-far");
  const output = async () => ofType((await watcher.call("trajectory.step", { session, step })).events, "call_output");
  await expect.poll(output).toMatchObject([{ text: expect.stringContaining("so-far") }]);
  const live = await watcher.call("trajectory.steps", { session });
  expect([live.rounds[0]?.ended, live.steps.at(-1)?.outcome]).toEqual([null, undefined]);

  world.write({ "../gate": "" });
  await running;
  await agent.finish();
  await agent.server.call("review.undo", { session });
  expect((await trajectory.steps()).slice(1)).toMatchObject([
    { outcome: "denied", approval: { allowed: false } },
    { id: step, outcome: "done", approval: { allowed: true, waited_ms: expect.any(Number) } },
    { kind: "reply" },
    { kind: "review" },
  ]);
});

test("a job's end is a step, also after its round, and is found and exported", async ({ world }) => {
  const agent = await ServedRound.start(world, undefined, { approvals: "allow" });
  const { server, session } = agent;
  await agent.do(background(`${until("gate")}; echo job$((6 * 7)); exit 3`));
  await agent.finish();
  world.write({ "../gate": "" });

  const trajectory = new Trajectory(server, session);
  const subject = expect.stringMatching(/^Job ended: until/);
  await expect
    .poll(async () => (await trajectory.steps()).at(-1))
    .toMatchObject({ kind: "note", subject, outcome: "failed", exit_code: 3 });
  expect(await search(world, "job42")).toMatchObject([{ step: await trajectory.find("Job ended"), place: "result" }]);
  for (const format of ["jsonl", "markdown", "html"] as const) {
    expect((await server.call("trajectory.export", { session, format })).text, format).toContain("job42");
  }
});

test("a renamed file has its old name, and the paths that a command changed are found at the prompt", async ({
  world,
}) => {
  world.write({ "draft.txt": "words\n" });
  const { session } = await world.round([shell("mv d*.txt $((6 * 7)).txt")]);
  const server = await world.serve();
  const { rounds, steps } = await server.call("trajectory.steps", { session });
  const files = [{ path: "42.txt", from: "draft.txt", status: "renamed", added: 0, removed: 0 }];
  expect([rounds[0]?.files, steps[1]?.files]).toEqual([files, files]);
  expect((await world.cli("export", session, "--format", "markdown")).stdout).toContain("draft.txt → 42.txt");
  for (const path of ["draft.txt", "42.txt"]) {
    expect(
      (await search(world, path)).map(({ step }) => step),
      path,
    ).toContain(steps[0]?.id);
  }
});
