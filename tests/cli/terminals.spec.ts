import { call, expect, test } from "../support";
import { configure, isAlive, ServedRound, writtenPids } from "./commands";

const inspect = (action: string, more = {}) => call("inspect_terminals", { action, ...more });

test.beforeEach(({ world }) => {
  world.environment.SHELL = "/bin/bash";
});

test("inspect_terminals exists only while a terminal is alive", async ({ world }) => {
  const { workspace } = world;
  const round = await ServedRound.start(world);
  const gate = async () =>
    (await round.server.call("agents.tools", { workspace })).find(({ name }) => name === "inspect_terminals")?.gate;
  expect(await gate()).toBe("runtime");
  expect(await round.do(inspect("list"))).toMatch(/no terminal/i);
  expect(JSON.stringify(world.model.requests[0]?.body)).not.toContain("inspect_terminals");

  const { id } = await round.server.call("terminals.open", { workspace });
  expect(await gate()).toBeNull();
  expect(await round.do(inspect("list"))).toMatch(new RegExp(`^${id}: .* in ${workspace}`));
  await round.server.call("terminals.write", { terminal: id, text: "exit 3\r" });
  await expect.poll(gate).toBe("runtime");
});

test("the agent reads a terminal freely, and types or closes only when allowed", async ({ world }) => {
  configure(world, '[approvals]\nautonomy = "full"\n');
  const round = await ServedRound.start(world);
  const { id: terminal, pid } = await round.server.call("terminals.open", { workspace: world.workspace });
  const text = "printf '\\033[31m%s\\033[0m\\n' $((6 * 7))-red; sleep 300 & echo $! > pids\r";
  await round.server.call("terminals.write", { terminal, text });
  const pids = [pid, ...(await writtenPids(world, 1))];
  await expect.poll(() => round.do(inspect("read_output", { terminal }))).toMatch(/^42-red$/m);
  expect(await round.do(inspect("read_output", { terminal: "other" }))).toContain("no terminal");

  const write = (input: string) => inspect("write_input", { terminal, input });
  const { question } = await round.asking(write("touch refused\n"), { allow: false });
  expect(question.subject).toBe("touch refused");
  const { result } = await round.asking(write("touch typed; echo $((7 * 8))\n"), { allow: true });
  expect([result, world.read("typed"), world.read("refused")]).toEqual([expect.stringMatching(/^56$/m), "", null]);

  await round.asking(inspect("close", { terminal }), { allow: true });
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  expect(await round.server.call("terminals.list", { workspace: world.workspace })).toEqual([]);
  await round.finish();
  expect(await round.authors()).toEqual({ typed: "command" });
});

test("in a mode that changes nothing, a terminal is read and not typed into", async ({ world }) => {
  const server = await world.serve();
  const { id } = await server.call("terminals.open", { workspace: world.workspace });
  const round = await ServedRound.start(world, server, { mode: "ask", approvals: "allow" });
  expect(await round.do(inspect("list"))).toContain(id);
  expect(await round.do(inspect("write_input", { input: "touch typed\n" }))).toMatch(/ask mode/i);
  expect(await round.do(inspect("close"))).toMatch(/ask mode/i);
});

test("the question names the tab that the agent would type into", async ({ world }) => {
  const round = await ServedRound.start(world);
  const open = () => round.server.call("terminals.open", { workspace: world.workspace });
  const [first, second] = [await open(), await open()];
  const reasonFor = async (terminal: string) =>
    (await round.asking(inspect("write_input", { terminal, input: "ls\n" }), { allow: false })).question.reason;
  expect(await reasonFor(first.id)).toContain("to bash with");
  expect(await reasonFor(second.id)).toContain("to bash 2 with");
});
