import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { release } from "node:os";
import { join } from "node:path";
import { call, expect, shell, test } from "../support";
import {
  background,
  isAlive,
  kill,
  logIn,
  pidIn,
  runCalls,
  ServedRound,
  until,
  waitFor,
  writtenPids,
} from "./commands";

test("at its timeout a command goes on as a job", async ({ world }) => {
  const round = await ServedRound.start(world);
  const command = `echo before; ${until("go")}; echo after; exit 5`;
  const result = await round.do(call("run_shell", { command, timeout: 1 }));
  const pid = pidIn(result);
  expect([isAlive(pid), result]).toEqual([true, expect.stringContaining("\nbefore")]);
  const jobs = () => round.server.call("jobs.list", { workspace: world.workspace });
  expect(await jobs()).toMatchObject([{ pid, command, status: "running", log: logIn(result), by_user: false }]);
  world.write({ "../go": "" });
  expect(await round.do(waitFor(pid))).toMatch(/exited with code 5.*before\nafter$/s);
  expect(await jobs()).toMatchObject([{ status: "exited", exit_code: 5 }]);
  expect(atob((await round.server.call("jobs.read", { pid })).data)).toBe("before\nafter\n");
});

test("an agent's own shell_timeout is the default", async ({ world }) => {
  mkdirSync(join(world.belayHome, "agents"));
  writeFileSync(join(world.belayHome, "agents/hasty.md"), "---\nshell_timeout: 1\n---\nBe quick.\n");
  const { calls } = await runCalls(world, [shell("sleep 30")], "--agent=hasty");
  expect(calls).toMatchObject([{ outcome: "done", detail: { job: expect.any(Number) } }]);
});

test("kill_handle sends SIGTERM, then SIGKILL, and returns once the whole tree is gone", async ({ world }) => {
  world.write({
    "tree.sh": `setsid sh -c 'echo $$ >> pids; exec sleep 300' &
(setsid sh -c 'echo $$ >> pids; exec sleep 300' > /dev/null 2>&1 &)
sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 300' &
sh -c 'trap "sleep 0.2; echo tidied > asked; exit" TERM; echo $$ >> pids; sleep 300 & wait' &
wait`,
  });
  const round = await ServedRound.start(world);
  const started = await round.do(background("bash tree.sh"));
  const pids = [pidIn(started), ...(await writtenPids(world, 4))];
  expect(await round.do(kill(pidIn(started)))).toContain("stopped");
  expect([pids.filter(isAlive), world.read("asked")]).toEqual([[], "tidied\n"]);
  expect(readFileSync(logIn(started), "utf8")).toContain("status: stopped");
  expect(await round.do(kill(pidIn(started)))).toContain("already");
});

for (const [child, command] of Object.entries({
  "holds the pipe": "sleep 300 & echo $! > pids",
  "holds the pipe from a session of its own": "setsid sh -c 'echo $$ > pids; exec sleep 300' & sleep 0.2",
  "has let go of the pipe": "nohup sleep 300 > /dev/null 2>&1 & echo $! > pids",
})) {
  test(`a child that ${child} becomes a job`, async ({ world }) => {
    const round = await ServedRound.start(world);
    const result = await round.do(shell(`${command}; echo launched`));
    expect(result).toMatch(/^Exit code: 0\n.*job with pid.*launched$/s);
    const pids = await writtenPids(world, 1);
    expect(pids.filter(isAlive)).toEqual(pids);
    await round.do(kill(pidIn(result)));
    expect(pids.filter(isAlive)).toEqual([]);
  });
}

test("await_output waits for a pattern or the end, shows a tail, and lists", async ({ world }) => {
  const round = await ServedRound.start(world);
  expect(await round.do(call("await_output", { command: "list" }))).toContain("no jobs");
  const ready = "printf '\\033[1mready\\033[0m on %s\\n' $((4000 + 321))";
  const pid = pidIn(await round.do(background(`seq 100; ${until("go")}; ${ready}; sleep 300`)));
  const short = pidIn(await round.do(background("echo brief; exit 2")));

  expect(await round.do(waitFor(pid, { pattern: "^100$" }))).toMatch(/^Found: 100\n/);
  expect(await round.do(waitFor(pid, { pattern: "ready", timeout: 0.2 }))).toMatch(/^Timed out.*running/s);
  const waiting = round.do(waitFor(pid, { pattern: "ready on \\d{4}" }));
  world.write({ "../go": "" });
  expect(await waiting).toMatch(/^Found: ready on 4321\n/);
  expect(await round.do(waitFor(short, { pattern: "never" }))).toMatch(/not found.*exited with code 2.*brief$/s);

  const tail = await round.do(call("await_output", { command: "monitor", handles: [String(pid)], tail_lines: 2 }));
  expect(tail).toMatch(/\.log\n100\nready on 4321$/);
  const list = await round.do(call("await_output", { command: "list" }));
  expect(list.match(/^pid \d+, \w+/gm)).toEqual([`pid ${pid}, running`, `pid ${short}, exited`]);
  expect(await round.do(waitFor(pid, { pattern: "(unclosed" }))).toMatch(/pattern is not valid/);
});

test("a handle reaches only a job of its own session", async ({ world }) => {
  const first = await ServedRound.start(world);
  const job = pidIn(await first.do(background("sleep 300")));
  await first.finish();
  const bystander = Number(world.spawn("sleep", ["300"]).pid);
  const second = await ServedRound.start(world, first.server);
  for (const step of [kill(job), waitFor(job), kill(bystander), waitFor(bystander), kill("soon")]) {
    expect(await second.do(step)).toContain("no job with the handle");
  }
  expect([job, bystander].map(isAlive)).toEqual([true, true]);
  await second.finish();

  const later = await ServedRound.start(world, first.server, { session: first.session });
  await later.do(kill(job));
  expect(isAlive(job)).toBe(false);
});

test("a command gives way to the window", async ({ world }) => {
  const { calls } = await runCalls(world, [shell(`until [ "$(nice)" -ge 10 ]; do sleep 0.05; done; echo lowered`)]);
  expect(calls).toMatchObject([{ outcome: "done", detail: { exit_code: 0, output: "lowered\n" } }]);
});

test("a command's session gives way too, however soon it follows another", async ({ world }) => {
  test.skip(!existsSync("/proc/self/autogroup"), "this system does not group tasks by session");
  const waiting = shell("until grep -q 'nice 1[0-9]' /proc/self/autogroup; do sleep 0.05; done");
  const { calls } = await runCalls(world, [shell("true"), waiting, waiting]);
  expect(calls.map(({ outcome }) => outcome)).toEqual(["done", "done", "done"]);
});

test("time slices grow from a terminal to the backend to a command, so that each may take over from the next", async ({
  world,
}) => {
  const sliceIn = (text: string) => Number(/^se\.slice\s*:\s*(\d+)/m.exec(text)?.[1]);
  const [major = 0, minor = 0] = release().split(".").map(Number);
  const sliceOf = (pid?: number) => sliceIn(readFileSync(`/proc/${pid}/sched`, "utf8"));
  const isShown = existsSync("/proc/self/sched") && major * 100 + minor >= 612;
  test.skip(!isShown, "it takes Linux 6.12 or later, built to show a task's slice");
  const round = await ServedRound.start(world);
  const terminal = await round.server.call("terminals.open", { workspace: world.workspace });
  const backend = sliceOf(round.server.process.pid);
  expect(sliceOf(terminal.pid)).toBeLessThan(backend);
  // The second runs in a spare sandbox.
  for (const _ of [1, 2]) expect(sliceIn(await round.do(shell("cat /proc/self/sched")))).toBeGreaterThan(backend);
});
