import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, type Step, type World } from "../support";
import { type Expectation, expectResults, play } from "./calling";
import { configure, installProgram } from "./commands";
import { Watched } from "./conversations";
import { AGENT_BROWSER, browse, drive, expectAllEnded, gateOf, notedPids, notePids } from "./driving";
import { test } from "./sandboxes";
import { publish } from "./sites";

/** It notes its arguments, and misbehaves as the last of them says. */
function installStandIn(world: World, name: string): () => string[][] {
  const script = `(IFS='|'; printf '%s\\n' "$*") >> '${join(world.folder, "calls")}'
env > '${join(world.folder, "environment")}'
for last; do :; done
case $last in
  hang) trap '' TERM; sleep 600 & ${notePids(world, "$$ $!")}; wait ;;
  flood) ${notePids(world, "$$")}; exec yes flood ;;
  crash) echo 'It fell over' >&2; kill -ABRT $$ ;;
  nonsense) printf '\\377\\376 {"succ' ;;
  long) printf '{"success":true,"data":{"text":"%s"}}' "$(seq -s ' ' 30000)" ;;
  *) echo '{"success":true,"data":{"title":"Fine"},"error":null}' ;;
esac`;
  installProgram(world, name, `ulimit -c 0\n${script}`);
  const lines = () => world.read("../calls")?.trimEnd().split("\n") ?? [];
  // Belay itself closes the browser.
  return () => lines().flatMap((line) => (line.endsWith("|close") ? [] : [line.split("|")]));
}

const refused = (command: (text: string) => Step, rows: Record<string, RegExp>): Expectation[] =>
  Object.entries(rows).map(([text, reason]) => [command(text), reason]);

test("words meet no shell, and Belay supplies the session, JSON and the environment", async ({ world }) => {
  const calls = installStandIn(world, "agent-browser");
  Object.assign(world.environment, { BELAY_API_KEY: "the-model-key", AGENT_BROWSER_PROFILE: "Default" });
  const words = `fill @e1 "two words" '$HOME' * ; \`id\` > out`;
  const { session } = await expectResults(world, [[browse(words), /Fine/]], "--approvals", "allow");
  expect(calls()).toEqual([
    ["--session", `belay-${session}`, "--json", "fill", "@e1", "two words", "$HOME", "*", ";", "`id`", ">", "out"],
  ]);
  expect(world.read("../environment")).not.toMatch(/the-model-key|AGENT_BROWSER_(PROFILE|HEADED=(1|true))/);

  world.environment.DISPLAY = "no-such-display";
  await expectResults(world, [[browse("snapshot"), /Fine/]], "--approvals", "allow");
  expect(world.read("../environment")).toMatch(/AGENT_BROWSER_HEADED=(1|true)/);
  configure(world, "[browser]\nheadless = true\n");
  await expectResults(world, [[browse("snapshot"), /Fine/]], "--approvals", "allow");
  expect(world.read("../environment")).not.toMatch(/AGENT_BROWSER_HEADED=(1|true)/);
  expect(await gateOf(world, AGENT_BROWSER, "--mode", "review")).toBe("mode");
});

test("quotes within a selector or code stay, and those around a word or a value go", async ({ world }) => {
  const calls = installStandIn(world, "agent-browser");
  const wordsOf = {
    'click a[href="/x"]': ["click", 'a[href="/x"]'],
    "fill input[name='full name'] '#1 \"fan\"'": ["fill", "input[name='full name']", '#1 "fan"'],
    "fill #who O'Brien": ["fill", "#who", "O'Brien"],
    'snapshot --selector="main p"': ["snapshot", "--selector", "main p"],
    'eval document.title + " - " +  1': ["eval", 'document.title + " - " +  1'],
    'eval "1 + 1"': ["eval", "1 + 1"],
    'screenshot a[href="/x"]': ["screenshot", 'a[href="/x"]', expect.stringMatching(/\.png$/)],
  };
  await play(world, Object.keys(wordsOf).map(browse), "--approvals", "allow");
  expect(calls().map((words) => words.slice(3))).toEqual(Object.values(wordsOf));
});

test("nothing overrides what Belay supplies, opens a file, or leaves the workspace and temp", async ({ world }) => {
  const [first, second] = [installStandIn(world, "agent-browser"), installStandIn(world, "playwright-cli")];
  symlinkSync(world.home, world.path("link"));
  world.write({ ".env": "TOKEN=secret\n" });
  const outside = /outside/;
  const file = `file://${world.path(".env")}`;
  await expectResults(
    world,
    refused(browse, {
      "": /subcommand|command/,
      'fill @e1 "open': /quot/,
      "--session other snapshot": /--session/,
      "snapshot --session other": /--session/,
      "fill @e1 --executable-path ./mine": /--executable-path/,
      "open about:blank --profile Default": /--profile/,
      "open about:blank --restore=other": /--restore/,
      "snapshot -p mine": /-p/,
      "close --all": /--all/,
      'batch "open about:blank"': /batch/,
      "plugin list": /plugin/,
      "network har stop ../out.har": /har/,
      "wait --download ../out": /--download/,
      [`open ${file}`]: /http/,
      [`tab new --label a ${file}`]: /http|--label/,
      "open data:text/html,hello": /http/,
      "open index.html": /serve its folder/,
      "screenshot ../home/a.png": outside,
      "screenshot --full h1 link/a.png": outside,
      [`pdf ${world.home}/a.pdf`]: outside,
      "download @e1 ../home/.bashrc": outside,
      "download @e1 .git/hooks/pre-commit": /\.git/,
      [`upload @e1 ${world.home}/.gitconfig`]: outside,
    }),
    "--approvals",
    "allow",
  );
  await expectResults(world, [
    [browse("upload @e1 .env"), /did not allow|secret/],
    [browse("download @e1 .mcp.json"), /did not allow|\.mcp\.json/],
  ]);
  configure(world, '[browser]\nprovider = "playwright"\n');
  await expectResults(
    world,
    refused(drive, {
      "snapshot -s=other": /-s/,
      "open about:blank --config=mine.json": /--config/,
      "run-code 1": /run-code/,
      "kill-all": /kill-all/,
      [`goto ${file}`]: /http/,
      "screenshot --filename=../home/a.png": outside,
      "snapshot --filename a.yml": /--filename/,
      "pdf --filename link/a.pdf": outside,
      "upload ../home/.gitconfig": outside,
    }),
    "--approvals",
    "allow",
  );
  expect([first(), second()]).toEqual([[], []]);

  const temporary = join(world.folder, "tmp", "a.pdf");
  await expectResults(world, [[drive(`pdf --filename ${temporary}`), /Fine/]], "--approvals", "allow");
  expect(second().join()).toContain(temporary);
});

test("a private address is not opened without approval", async ({ world }) => {
  const calls = installStandIn(world, "agent-browser");
  configure(world, '[approvals]\nautonomy = "full"\n');
  const { origin } = await publish(world, {});
  const commands = [`open ${origin}/`, `tab new ${origin}/`, `open ${origin.replace("http://127.0.0.1", "localhost")}`];
  await expectResults(
    world,
    commands.map((command) => [browse(command), /did not allow/]),
  );
  expect(calls()).toEqual([]);
});

test("a sidecar that crashes, floods, hangs or talks nonsense gives a result and leaves no process", async ({
  world,
}) => {
  installStandIn(world, "agent-browser");
  const { calls } = await expectResults(
    world,
    [
      [browse("click crash"), /It fell over/],
      [browse("click nonsense"), /agent-browser/],
      [browse("click flood"), /too much|more than|MiB/],
      [browse("get text long"), /1 2 3.*expand_context/s],
      [browse("snapshot"), /Fine/],
    ],
    "--approvals",
    "allow",
  );
  expect(calls.map(({ outcome }) => outcome).join(" ")).toBe("failed failed failed done done");
  expect(Math.max(...calls.map(({ result }) => result.length))).toBeLessThan(66_000);
  configure(world, "[browser]\ntimeout = 1\n");
  await expectResults(world, [[browse("click hang"), /1 s/]], "--approvals", "allow");
  await expectAllEnded(world);
});

test("Stop ends a command that hangs", async ({ world, model }) => {
  installStandIn(world, "agent-browser");
  model.script(browse("click hang"));
  const server = await world.serve();
  const round = await Watched.start(world, server, "Go", { approvals: "allow" });
  await expect.poll(() => notedPids(world)).toHaveLength(2);
  await server.call("rounds.stop", { session: round.session });
  expect([(await round.ended()).stop, (await round.next("call_end")).outcome]).toEqual(["cancelled", "interrupted"]);
  await expectAllEnded(world);
});
