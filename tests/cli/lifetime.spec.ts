import { readFileSync } from "node:fs";
import { expect, say, shell, test, type World } from "../support";
import { background, callsOf, isAlive, logIn, Puppet, pidIn, ServedRound, waitFor, writtenPids } from "./commands";
import { startRound } from "./running";

/** Leaves four processes: a job, a child that ignores SIGTERM, one in its own session, and a daemon. */
async function scatter(world: World, agent: Puppet): Promise<{ pids: number[]; log: string }> {
  const sleeper = "sh -c 'echo $$ >> pids; exec sleep 300'";
  const started = await agent.do(background(`(trap '' TERM; ${sleeper}) & setsid ${sleeper} & wait`));
  await agent.do(shell(`setsid ${sleeper} > /dev/null 2>&1 &`));
  const pids = [pidIn(started), ...(await writtenPids(world, 3))];
  expect(pids.filter(isAlive)).toEqual(pids);
  return { pids, log: logIn(started) };
}

test("no process outlives belay run", async ({ world }) => {
  const agent = new Puppet(world);
  const { ended } = startRound(world);
  const { pids, log } = await scatter(world, agent);
  await agent.finish();
  expect((await ended).status).toBe(0);
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  expect(readFileSync(log, "utf8")).toContain("status: stopped");
});

for (const signal of ["SIGTERM", "SIGKILL"] as const) {
  test(`no process outlives belay serve after ${signal}, nor does a terminal's`, async ({ world }) => {
    world.environment.SHELL = "/bin/bash";
    const round = await ServedRound.start(world);
    const { pids } = await scatter(world, round);
    const terminal = await round.server.call("terminals.open", { workspace: world.workspace });
    const text = "nohup sleep 90 & echo $! >> pids; sh -c 'echo $$ >> pids; exec sleep 300'\r";
    await round.server.call("terminals.write", { terminal: terminal.id, text });
    const all = [...pids, terminal.pid, ...(await writtenPids(world, 5))];
    await round.server.stop(signal);
    await expect.poll(() => all.filter(isAlive)).toEqual([]);
  });
}

test("Stop ends the running command, keeps its output and changes, and leaves the jobs", async ({ world, model }) => {
  const round = await ServedRound.start(world);
  const { server, session } = round;
  await round.finish();
  const stopDuring = async (steps: Parameters<typeof model.script>, reached: () => Promise<unknown>) => {
    model.script(...steps);
    await server.call("rounds.start", { workspace: world.workspace, session, prompt: "Go" });
    await reached();
    await server.call("rounds.stop", { session });
    await expect.poll(async () => (await round.events()).at(-1)).toMatchObject({ stop: "cancelled" });
    return callsOf(await round.events()).at(-1);
  };

  const command = shell("echo so far; touch m; echo $$ > pids; sleep 60");
  const stopped = await stopDuring([background("sleep 300"), command], () => writtenPids(world, 1));
  expect(stopped).toMatchObject({ outcome: "interrupted", result: expect.stringContaining("so far") });
  expect((await writtenPids(world, 1)).filter(isAlive)).toEqual([]);
  expect(await round.authors()).toMatchObject({ m: "command" });

  const [job] = await server.call("jobs.list", { workspace: world.workspace });
  const isWaiting = () => expect.poll(async () => (await round.events()).at(-1)?.type).toBe("call_start");
  expect(await stopDuring([waitFor(Number(job?.pid)), say("Done.")], isWaiting)).toMatchObject({
    outcome: "interrupted",
  });
  expect(isAlive(Number(job?.pid))).toBe(true);
});
