import { expect, test, type World } from "../support";
import { AgentError, type AgentScript, AgentStandIn, defineExternal, SIGN_IN_FIRST } from "../support/external-agent";
import { never } from "../support/language-servers";
import { ofType } from "./calling";
import { Watched } from "./conversations";
import { expectAllEnded, notePids } from "./driving";
import { json } from "./running";
import { visit } from "./visiting";

test.skip(process.platform === "win32", "The agents are started through a shell.");

/** Each of its processes has a child, as a real agent's commands are. */
async function defineParent(world: World, script: AgentScript = {}): Promise<AgentStandIn> {
  const guest = await AgentStandIn.start(world, script);
  const { command, args = [] } = guest.settings;
  const start = `sleep 600 & ${notePids(world, "$$ $!")}; exec "$@"`;
  defineExternal(world, "guest", { command: "sh", args: ["-c", start, "sh", command, ...args] });
  return guest;
}

test("an agent that cannot start says why", async ({ world }) => {
  defineExternal(world, "absent", { command: "no-such-agent" });
  expect((await visit(world, "Go", "--agent", "absent")).problem).toContain("no-such-agent");

  const guest = await defineParent(world);
  const authMethods = [{ id: "login", name: "Log in", description: "Run `guest login` in a terminal" }];
  const signIn = () => Promise.reject(new AgentError(SIGN_IN_FIRST, "Authentication required"));
  const scripts: [AgentScript, RegExp][] = [
    [{ onStart: (agent) => agent.crash("Unknown option --acp\n") }, /Unknown option --acp/],
    [{ introduction: { protocolVersion: 999 } }, /version/],
    [{ requests: { "session/new": () => ({ sessionId: 7 }) } }, /guest/],
    [{ introduction: { authMethods }, requests: { "session/new": signIn } }, /login_refused.*guest login/s],
    [{ introduction: { authMethods }, requests: { "session/prompt": signIn } }, /login_refused.*guest login/s],
  ];
  for (const [script, reason] of scripts) {
    guest.script = script;
    const { status, end, problem } = await visit(world, "Go");
    expect.soft([status, `${end.error?.code} ${problem}`]).toEqual([1, expect.stringMatching(reason)]);
  }
  await expectAllEnded(world);
});

test("a crash in a call ends the round, its changes can be undone, and the next round starts anew", async ({
  world,
}) => {
  const guest = await defineParent(world);
  guest.turns.push((agent) => {
    const run = () => {
      world.write({ "half.txt": "half" });
      agent.crash("Out of memory\n");
      return never();
    };
    agent.say("Writing.");
    return agent.call({ kind: "edit", title: "Write", run });
  });
  const server = await world.serve();
  const round = await Watched.start(world, server, "Go", { agent: "guest" });
  const { session } = round;
  const end = await round.ended();
  expect(end).toMatchObject({ stop: "error", files: [{ path: "half.txt" }] });
  expect(JSON.stringify(end.error)).toContain("Out of memory");
  expect((await round.next("call_end")).outcome).toMatch(/failed|interrupted/);
  await expectAllEnded(world);
  await server.call("review.undo", { session });
  expect(world.read("half.txt")).toBeNull();

  for (const prompt of ["After a crash in a round", "After a crash between rounds"]) {
    await Watched.start(world, server, prompt, { session });
    expect((await round.ended()).stop, prompt).toBe("done");
    guest.running[0]?.crash();
    await expect.poll(() => guest.running).toEqual([]);
  }
});

test("nonsense is passed over, a huge result is cut, and a line without end stops the agent", async ({ world }) => {
  const guest = await defineParent(world);
  const codes: unknown[] = [];
  guest.turns.push(
    async (agent) => {
      agent.print('A banner\n\n[1, 2]\n{"jsonrpc": "2.0", "id": 9999, "result": {}}\n');
      agent.order({ stderr: "noise\n".repeat(50_000) });
      agent.update({ sessionUpdate: "from_the_future" });
      agent.update({ sessionUpdate: "agent_message_chunk", content: 7 });
      codes.push((await agent.request("fs/write_text_file", { path: world.path("a"), content: "" })).error?.code);
      await agent.call({ kind: "read", title: "Read", run: () => "line\n".repeat(200_000) });
      agent.update({ sessionUpdate: "tool_call", toolCallId: "unended", title: "Wait", status: "in_progress" });
      for (let count = 0; count < 5000; count++) agent.say("a");
    },
    (agent) => {
      agent.print("x".repeat(40 << 20));
      return never();
    },
  );
  const { status, events, calls, said } = await visit(world, "Go");
  expect([status, codes, world.read("a"), said.join("").length]).toEqual([0, [-32601], null, 5000]);
  expect(calls[0]?.result.length).toBeLessThan(66_000);
  expect(calls).toHaveLength(ofType(events, "reply").flatMap((reply) => reply.calls).length);
  expect((await visit(world, "Go")).problem).toMatch(/MiB/);
  await expectAllEnded(world);
});

test("Stop ends an agent that never starts and one that ignores it, with their children", async ({ world }) => {
  const guest = await defineParent(world, { onStart: never });
  const server = await world.serve();
  const stop = async (round: Watched) => {
    await server.call("rounds.stop", { session: round.session });
    const end = await round.ended();
    await expectAllEnded(world);
    return end;
  };
  const starting = await Watched.start(world, server, "Go", { agent: "guest" });
  await expect.poll(() => guest.running).toHaveLength(1);
  expect((await stop(starting)).stop).toBe("cancelled");

  guest.script = { stubborn: true };
  guest.turns.push(async (agent) => {
    await agent.cancelled;
    world.write({ "late.txt": "" });
    return never();
  });
  const deaf = await Watched.start(world, server, "Go", { agent: "guest" });
  await expect.poll(() => guest.prompts).toHaveLength(1);
  expect(await stop(deaf)).toMatchObject({ stop: "cancelled", files: [{ path: "late.txt" }] });
});

test("when Belay is killed the agent ends too, and what it wrote can be undone", async ({ world }) => {
  const guest = await defineParent(world, { stubborn: true });
  world.write({ "a.txt": "one\n" });
  guest.turns.push(() => {
    world.write({ "a.txt": "two\n" });
    return never();
  });
  const server = await world.serve();
  const { session } = await Watched.start(world, server, "Go", { agent: "guest" });
  await expect.poll(() => world.read("a.txt")).toBe("two\n");
  await server.stop("SIGKILL");
  await expectAllEnded(world);
  await json(world, "undo", session);
  expect(world.read("a.txt")).toBe("one\n");
});
