import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { expect, say, shell, test } from "../support";
import { cliProgram } from "../support/paths";
import { addRemote, configure, runCalls, ServedRound } from "./commands";
import { results } from "./running";

const CONFIG = '# My own settings.\n[approvals]\nautonomy = "ask" # For now.\n';
const PUSH = "git push -q origin main";

test("once asks again, and a denial takes its note to the model", async ({ world }) => {
  configure(world, CONFIG);
  const round = await ServedRound.start(world);
  const step = shell("echo x >> count");
  await round.asking(step, { allow: true });
  expect((await round.asking(step, { allow: false, note: "Use the script" })).result).toContain("Use the script");
  expect([world.read("count"), world.read("../data/config.toml")]).toEqual(["x\n", CONFIG]);
});

test("always is a rule that lasts, for that deed in that workspace", async ({ world }) => {
  const wasPushed = addRemote(world);
  configure(world, CONFIG);
  const round = await ServedRound.start(world);
  await round.asking(shell(PUSH), { allow: true, always: true });
  expect([wasPushed(), await round.do(shell(PUSH))]).toEqual([true, "Exit code: 0"]);
  await round.finish();
  expect((await round.server.call("settings.get", {})).rules).toMatchObject([
    { command: expect.stringMatching(/^git push/), permission: "allow", workspace: world.workspace },
  ]);
  expect(world.read("../data/config.toml")).toContain(CONFIG);

  const outcomes = async (commands: string[], ...options: string[]) =>
    (await runCalls(world, commands.map(shell), ...options)).calls.map(({ outcome }) => outcome);
  expect(await outcomes([`ls && ${PUSH}`, `${PUSH} --force`, `${PUSH}; touch made`, `${PUSH} > made`])).toEqual([
    "done",
    "denied",
    "denied",
    "denied",
  ]);
  mkdirSync(world.path("../other"));
  expect(await outcomes([PUSH], "--workspace=../other")).toEqual(["denied"]);
  await round.server.call("settings.save", { rules: [] });
  expect(await outcomes([PUSH])).toEqual(["denied"]);
});

test("rules that deny or ask hold even at full autonomy, and inside a chain", async ({ world }) => {
  const rules = '[{ command = "touch", permission = "deny" }, { command = "mkdir", permission = "ask" }]';
  configure(world, `[approvals]\nautonomy = "full"\nrules = ${rules}\n`);
  const commands = ["echo > first; touch made", "env /usr/bin/touch made", "sh -c 'touch made'", "true && mkdir sub"];
  const { calls } = await runCalls(world, commands.map(shell), "--approvals=allow");
  expect(calls).toMatchObject([
    ...Array(3).fill({ outcome: "denied", question: undefined }),
    { outcome: "done", question: { objections: [{ part: "mkdir sub" }] } },
  ]);
  expect([world.read("first"), world.read("made")]).toEqual([null, null]);
});

test("a workspace cannot give itself leave", async ({ world }) => {
  const wasPushed = addRemote(world);
  world.write({ ".belay/config.toml": '[approvals]\nautonomy = "full"\n' });
  expect((await runCalls(world, [shell(PUSH)])).calls).toMatchObject([{ outcome: "denied" }]);
  expect(wasPushed()).toBe(false);
});

test("a terminal offers once, always, and a denial with a note", async ({ world, model }) => {
  configure(world, CONFIG);
  model.script(...["touch once", "touch never", "mkdir -p kept", "mkdir -p kept"].map(shell), say("Done."));
  const onTerminal = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  const child = world.spawn("python3", ["-c", onTerminal, cliProgram(), "run", "Go"]);
  const ended = once(child, "close");
  let screen = "";
  child.stdout.on("data", (chunk) => {
    screen += chunk;
  });
  for (const [index, answer] of ["y", "Not that file", "a"].entries()) {
    await expect.poll(() => screen.split("denies it:").length).toBe(index + 2);
    child.stdin.write(`${answer}\r`);
  }
  expect((await ended)[0]).toBe(0);
  expect(screen).toMatch(/touch once.*touch never.*always allows `mkdir/s);
  expect(results(world)).toEqual(
    ["Exit code: 0", "Not that file", "Exit code: 0", "Exit code: 0"].map((text) => expect.stringContaining(text)),
  );
  expect([world.read("once"), world.read("never")]).toEqual(["", null]);
  expect(world.read("../data/config.toml")).toMatch(/# My own settings.*# For now.*mkdir/s);
});
