import { rmSync } from "node:fs";
import { expect, say, test } from "../support";
import { AgentStandIn, defineExternal } from "../support/external-agent";
import { ofType } from "./calling";
import { installProgram } from "./commands";
import { Watched } from "./conversations";
import { refusal, settingsOf } from "./installing";
import { json } from "./running";
import { saidIn, visit } from "./visiting";

test("an external round is recorded like any other, and all that it changed is undone", async ({ world, model }) => {
  const guest = await AgentStandIn.define(world);
  world.forgetModel();
  world.write({ "a.txt": "one\n", ".env": "PORT=1\n", ".gitignore": ".env\n", "notes.txt": "The port is 4100.\n" });
  world.commit();
  const path = world.path("a.txt");
  guest.turns.push(async (agent) => {
    agent.think("Let me see.");
    agent.say("I will ");
    agent.say("edit it.");
    agent.plan({ Edit: "in_progress", Tidy: "pending" });
    const diff = { path, oldText: "one\n", newText: "two\n" };
    await agent.call({
      kind: "edit",
      title: "Edit",
      paths: [path],
      diff,
      run: () => world.write({ "a.txt": "two\n" }),
    });
    const run = () => {
      rmSync(world.path(".env"));
      return "It went wrong";
    };
    await agent.call({ kind: "execute", title: "Tidy", input: { command: "make tidy" }, run, fails: true });
    world.write({ "untold.txt": "No call names this file.\n" });
    agent.say("Finished.");
  });

  const { status, events, end, session, said, calls } = await visit(world, "Change it, as in @notes.txt");
  expect([status, said, model.requests]).toEqual([0, ["I will edit it.", "Finished."], []]);
  expect(guest.got("session/new")).toMatchObject([{ cwd: world.workspace }]);
  expect(JSON.stringify(guest.got("session/prompt"))).toContain("The port is 4100.");
  expect(ofType(events, "reply")[0]?.reasoning).toBe("Let me see.");
  expect(calls).toMatchObject([
    { tool: "manage_todo", detail: { todos: [{ content: "Edit", status: "in_progress" }, { content: "Tidy" }] } },
    { tool: "external_edit", outcome: "done", detail: { edits: [{ path: "a.txt", added: 1, removed: 1 }] } },
    { tool: "external_execute", outcome: "failed", result: "It went wrong" },
  ]);
  const inputs = ofType(events, "reply").flatMap(({ calls }) => calls.map((call) => JSON.parse(call.arguments)));
  expect(inputs.slice(1)).toMatchObject([{ paths: ["a.txt"] }, { title: "Tidy", command: "make tidy" }]);
  expect(end.files.map(({ path, by }) => `${path} ${by}`).sort()).toEqual([
    ".env command",
    "a.txt command",
    "untold.txt command",
  ]);
  await expect.poll(() => guest.running).toEqual([]);

  await json(world, "keep", session, "--file", "untold.txt");
  await json(world, "undo", session);
  expect([world.read("a.txt"), world.read(".env"), world.git("status", "--short")]).toEqual([
    "one\n",
    "PORT=1\n",
    "?? untold.txt\n",
  ]);
  await visit(world, "Go on", "--session", session);
  expect(guest.prompts[1], "it cannot resume, so it is told all").toMatch(/Change it.*Finished\..*Go on/s);
  expect(guest.prompts[1]).toMatch(/und(id|one).*a\.txt/is);
});

test("its permission requests are our questions, and Stop answers an open one", async ({ world }) => {
  const guest = await AgentStandIn.define(world);
  const choices: string[] = [];
  guest.turns.push(async (agent) => {
    for (const name of ["allowed", "denied", "stopped"]) {
      const run = () => world.write({ [name]: "" });
      choices.push(
        await agent.call({ kind: "execute", title: name, input: { command: `touch ${name}` }, asks: true, run }),
      );
    }
    return "cancelled";
  });
  const server = await world.serve();
  const round = await Watched.start(world, server, "Go", { agent: "guest" });
  const { session } = round;
  for (const [index, allow] of [true, false].entries()) {
    await server.call("rounds.answer", { session, call: (await round.next("approval_asked", index)).call, allow });
  }
  expect((await round.next("approval_asked", 2)).request.subject).toBe("touch stopped");
  await server.call("rounds.stop", { session });
  const { stop, files } = await round.ended();
  expect([stop, files.map(({ path }) => path)]).toEqual(["cancelled", ["allowed"]]);
  expect(choices).toEqual(["allow_once", "reject_once", "cancelled"]);
  const outcomes = ofType(await round.events(), "call_end").map(({ outcome }) => outcome);
  expect(outcomes).toEqual(["done", "denied", "interrupted"]);
});

test("a question shows a call's input, a call waits for its input, and each message is a paragraph", async ({
  world,
}) => {
  const guest = await AgentStandIn.define(world);
  guest.turns.push(async (agent) => {
    for (const [messageId, text] of [
      ["first", "I will "],
      ["first", "look."],
      ["second", "Here goes."],
    ]) {
      agent.update({ sessionUpdate: "agent_message_chunk", messageId, content: { type: "text", text } });
    }
    const update = (fields: object) => agent.update({ sessionUpdate: "tool_call_update", toolCallId: "a", ...fields });
    update({ sessionUpdate: "tool_call", kind: "execute", title: "Terminal", status: "in_progress", rawInput: {} });
    update({ rawInput: { command: "make check" } });
    update({ status: "completed" });
    const content = [{ type: "content", content: { type: "text", text: "It goes to the whole team." } }];
    await agent.ask({ toolCallId: "b", title: "Post", rawInput: { channel: "general", tags: ["news"] }, content });
  });
  const { events, said } = await visit(world, "Go", "--approvals", "allow");
  expect(said).toEqual(["I will look.\n\nHere goes."]);
  const [first] = ofType(events, "reply").flatMap(({ calls }) => calls);
  expect(JSON.parse(first?.arguments ?? "")).toMatchObject({ command: "make check" });
  expect(ofType(events, "approval_asked").map(({ request }) => request.subject)).toEqual([
    'Post\nchannel: general\ntags: ["news"]\nIt goes to the whole team.',
  ]);
});

test("a note with a denial is its next prompt, also if it ends its turn over the denial", async ({ world }) => {
  const guest = await AgentStandIn.define(world);
  guest.turns.push(async (agent) => {
    await agent.call({ kind: "execute", title: "Push", input: { command: "git push" }, asks: true });
    return "cancelled";
  });
  const server = await world.serve();
  const round = await Watched.start(world, server, "Go", { agent: "guest" });
  const { call } = await round.next("approval_asked");
  await server.call("rounds.answer", { session: round.session, call, allow: false, note: "Only commit it" });
  expect([(await round.ended()).stop, guest.prompts]).toEqual([
    "done",
    ["Go", expect.stringContaining("Only commit it")],
  ]);
});

test("after a restore or in a fork it starts afresh, and hears nothing of the dropped rounds", async ({ world }) => {
  const introduction = { agentCapabilities: { sessionCapabilities: { resume: {} } } };
  const guest = await AgentStandIn.define(world, "guest", { introduction });
  const server = await world.serve();
  const tell = async (prompt: string, session?: string) => {
    const round = await Watched.start(world, server, prompt, session ? { session } : { agent: "guest" });
    await round.ended();
    return round.session;
  };
  const session = await tell("First");
  await tell("Mistaken", session);
  await server.call("sessions.restore_checkpoint", { session, round: 2, revert_files: true });
  await tell("Better", session);
  await tell("Forked", (await server.call("sessions.fork", { session })).id);
  expect(guest.got("session/prompt").map((sent) => sent?.sessionId)).toEqual([1, 1, 2, 3].map((id) => `theirs-${id}`));
  expect(guest.prompts.slice(2)).toEqual([
    expect.stringMatching(/First.*Better/s),
    expect.stringMatching(/Better.*Forked/s),
  ]);
  expect(guest.prompts.slice(2).join()).not.toContain("Mistaken");
});

test("one process serves a session's rounds and its steering, and your edits between them stay yours", async ({
  world,
}) => {
  const guest = await AgentStandIn.define(world);
  let finish = (): void => {};
  guest.turns.push(
    () =>
      new Promise<void>((resolve) => {
        finish = resolve;
      }),
    (agent) => agent.say("Tabs it is."),
    () => world.write({ "theirs.txt": "" }),
  );
  const server = await world.serve();
  const round = await Watched.start(world, server, "First", { agent: "guest" });
  const { session } = round;
  await expect.poll(() => guest.prompts).toHaveLength(1);
  await server.call("rounds.steer", { session, text: "Use tabs" });
  finish();
  expect([(await round.ended()).round, saidIn(await round.events())]).toEqual([1, ["Tabs it is."]]);

  world.write({ "mine.txt": "" });
  await Watched.start(world, server, "Second", { session });
  expect((await round.ended()).files.map(({ path }) => path)).toEqual(["theirs.txt"]);
  expect([guest.prompts, guest.processes.length]).toEqual([["First", "Use tabs", "Second"], 1]);
  await server.call("sessions.delete", { session });
  await expect.poll(() => guest.running).toEqual([]);
});

test("a later process takes the conversation up by resume or load, and what it replays is not recorded again", async ({
  world,
}) => {
  const guest = await AgentStandIn.define(world);
  const { session } = await visit(world, "First");
  guest.script = { introduction: { agentCapabilities: { loadSession: true, sessionCapabilities: { resume: {} } } } };
  await visit(world, "Second", "--session", session);
  const loading = { agentCapabilities: { loadSession: true } };
  guest.script = { introduction: loading, requests: { "session/load": (agent) => agent.say("Replayed.") } };
  expect((await visit(world, "Third", "--session", session)).said).toEqual(["Done."]);
  expect(guest.prompts).toEqual(["First", "Second", "Third"]);
  for (const method of ["session/resume", "session/load"]) {
    expect(guest.got(method)).toMatchObject([{ sessionId: "theirs-1", cwd: world.workspace }]);
  }

  const forget = () => Promise.reject(new Error("No such session"));
  guest.script = { introduction: loading, requests: { "session/load": forget } };
  expect((await visit(world, "Fourth", "--session", session)).status).toBe(0);
  expect(guest.prompts[3]).toMatch(/First.*Third.*Fourth/s);
});

test("presets are listed and can be changed, and a session keeps to its kind of agent", async ({ world, model }) => {
  test.skip(process.platform === "win32", "The preset's program is a shell script.");
  const guest = await AgentStandIn.start(world);
  const { command, args = [] } = guest.settings;
  installProgram(
    world,
    "opencode",
    `echo "$* $GREETING $BELAY_API_KEY." > ../started; exec '${[command, ...args].join("' '")}'`,
  );
  Object.assign(world.environment, { NAME: "Ada", BELAY_API_KEY: "the-model-key" });
  defineExternal(world, "absent", { command: "no-such-agent" });
  const server = await world.serve();
  const { workspace } = world;
  const listed = await server.call("external.list", {});
  expect(listed.map(({ name }) => name)).toEqual(["claude-code", "codex", "gemini", "opencode", "absent"]);
  expect(listed.slice(3)).toMatchObject([
    { preset: true, installed: true, configured: false },
    { preset: false, installed: false },
  ]);
  expect((await world.cli("agents")).stdout).toMatch(/coder.*opencode/s);

  const settings = { command: "opencode", args: ["acp", "--pure"], env: { GREETING: `Hello \${NAME}` } };
  await server.call("external.save", { name: "opencode", settings });
  const { session } = await visit(world, "Go", "--agent", "opencode");
  expect(world.read("../started")).toBe("acp --pure Hello Ada .\n");
  await server.call("external.save", { name: "opencode" });
  expect(settingsOf(world)).not.toContain("opencode");

  model.script(say("Done."));
  const own = (await visit(world, "Go", "--agent", "coder")).session;
  for (const wrong of [
    { session, agent: "coder" },
    { session: own, agent: "opencode" },
    { session, mode: "plan" as const },
  ]) {
    expect((await refusal(server, "rounds.start", { workspace, prompt: "Go", ...wrong })).code).toBe("bad_request");
  }
  for (const text of ["/model another", "/effort low"]) {
    expect((await refusal(server, "typed.run", { workspace, session, text })).message).toContain("model of its own");
  }
  for (const name of ["coder", "two words"]) {
    expect((await refusal(server, "external.save", { name, settings })).code, name).toMatch(
      /bad_request|already_exists/,
    );
  }
});
