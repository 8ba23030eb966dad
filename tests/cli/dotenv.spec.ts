import { statSync } from "node:fs";
import { call, create, edit, expect, read, type Step, say, shell, test, type World } from "../support";
import { cliProgram } from "../support/paths";
import { expectResults, ofType, utf16, waitFor } from "./calling";
import { eventsOf } from "./running";

const VALUE = "made-up-7f3a9c";
const ask = (path: string, ...keys: string[]) => call("write_env_file", { path, keys });

/** Answers each question for a value with the next line of standard input. */
async function typeValues(world: World, steps: Step[], lines: string[]) {
  world.model.script(...steps, say("Done."));
  const finished = await world.run(
    cliProgram(),
    ["run", "Set it", "--json", "--approvals", "ask"],
    `${lines.join("\n")}\n`,
  );
  return { ...finished, calls: ofType(eventsOf(finished.stdout), "call_end") };
}

test("a typed value is merged into a private file, and shows nowhere afterwards", async ({ world, model }) => {
  world.write({ ".env": "# Mine\nTOKEN=old # why\nOTHER=1" });
  world.commit();
  const [server, workspace] = [await world.serve(), world.workspace];
  model.script(ask(".env", "TOKEN", "FRESH"), say("Done."));
  const { session } = await server.call("rounds.start", { workspace, prompt: "Set it", approvals: "ask" });
  const question = await waitFor(server, session, "approval_asked");
  expect(question.request).toMatchObject({ subject: ".env", keys: ["TOKEN", "FRESH"] });
  await server.call("rounds.answer", {
    session,
    call: question.call,
    allow: true,
    values: { TOKEN: VALUE, FRESH: "a b#$c" },
  });
  await waitFor(server, session, "round_end");
  expect((await waitFor(server, session, "call_end")).result).toContain("git tracks .env");
  expect(world.read(".env")).toBe(`# Mine\nTOKEN=${VALUE} # why\nOTHER=1\nFRESH='a b#$c'\n`);
  if (process.platform !== "win32") expect(statSync(world.path(".env")).mode & 0o777).toBe(0o600);

  const masked = /\[hidden/;
  await expectResults(
    world,
    [
      [read(".env"), masked],
      [shell("cat .env; cp .env copy.txt; git diff"), masked],
      [call("code_search", { action: "grep", pattern: "TOKEN" }), masked],
      [edit("copy.txt", "OTHER=1", "OTHER=2"), masked],
      [edit("copy.txt", "TOKEN=mode-up", ""), /is not in/],
      [shell("seq 20000; cat .env; seq 20000"), /expand_context/],
    ],
    "--session",
    session,
    "--approvals",
    "allow",
  );
  await expectResults(world, [[read("copy.txt"), masked]]);
  const seen = {
    requests: model.requests,
    events: await server.call("sessions.events", { session }),
    review: await server.call("review.diff", { session, path: ".env" }),
    copy: await server.call("review.diff", { session, path: "copy.txt" }),
    typed: await server.call("typed.run", { workspace, session, text: "/show_file .env" }),
    diff: await world.cli("diff", session),
    show: await world.cli("show", session),
  };
  expect(seen.diff.stdout).toContain("+TOKEN=[hidden");
  expect(
    Object.entries(seen).flatMap(([name, shown]) => (JSON.stringify(shown).includes(VALUE) ? [name] : [])),
  ).toEqual([]);
  const holders = (await world.run("grep", ["-rl", VALUE, world.belayHome])).stdout.split("\n").filter(Boolean);
  expect(holders.filter((path) => !/masked\.json$|history\.db|objects/.test(path))).toEqual([]);

  await world.cli("undo", session, "--all");
  expect(world.git("status", "--porcelain")).toBe("");
});

test("values come from standard input, and a file keeps its encoding and endings", async ({ world }) => {
  world.write({ "wide.env": utf16("export A = 'x'\r\nB=\"1\r\n2\"\r\n") });
  const steps = [ask("config/.env", "A", "SKIPPED"), ask("wide.env", "B", "C")];
  const { stdout, stderr, calls } = await typeValues(world, steps, [VALUE, "", "größer", "third-value"]);
  expect(calls.map(({ result }) => result)).toEqual(["Set A in config/.env.", "Set B, C in wide.env."]);
  expect(world.read("config/.env")).toBe(`A=${VALUE}\n`);
  expect(world.bytes("wide.env")).toEqual(utf16("export A = 'x'\r\nB='größer'\r\nC=third-value\r\n"));
  expect(stdout + stderr).not.toContain(VALUE);
});

test("a mask is never written in place of its value", async ({ world }) => {
  await typeValues(world, [ask("settings.sh", "TOKEN")], [VALUE]);
  const masked = "TOKEN=[hidden: TOKEN]\nMORE=1\n";
  await expectResults(world, [
    [create("settings.sh", masked), /mask/],
    [create("copy.sh", masked), /mask/],
  ]);
  expect(world.read("copy.sh")).toBeNull();
  expect(world.read("settings.sh")).toBe(`TOKEN=${VALUE}\n`);
});

test("with nobody to type, or a value among the keys, nothing is written", async ({ world }) => {
  await expectResults(
    world,
    [
      [ask(".env", "TOKEN"), /did not|no value/],
      [ask(".env", "TOKEN=abc"), /without values/],
      [ask("../.env", "TOKEN"), /outside the workspace/],
    ],
    "--approvals",
    "allow",
  );
  expect(world.read(".env")).toBeNull();
});

test("a long value is masked before its line is cut", async ({ world }) => {
  await typeValues(
    world,
    [ask("settings.sh", "TOKEN")],
    [Array.from({ length: 40 }, (_, index) => VALUE + index).join(".")],
  );
  const { texts } = await expectResults(world, [
    [call("code_search", { action: "grep", pattern: "TOKEN" }), /TOKEN=\[hidden/],
    [edit("settings.sh", "TOKEN=other", ""), /is not in/],
  ]);
  expect(texts.join()).not.toContain(VALUE);
});
