import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, fail, read, shell, test, type World } from "../support";
import { cliProgram } from "../support/paths";
import { eventsOf, json, latestSession, results } from "./running";

const KEY = "made-up-key-0123456789";
const configFile = (world: World): string => join(world.belayHome, "config.toml");

async function failure(world: World, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await world.cli("run", "Keep this prompt", "--json", ...args);
  expect([status, eventsOf(stdout).at(-1)]).toMatchObject([1, { type: "round_end", stop: "error" }]);
  return stderr;
}

test("an unreachable model is named, and the prompt is kept", async ({ world, model }) => {
  const address = new URL(model.url).host;
  await model.stop();
  expect(await failure(world)).toMatch(new RegExp(`${address} could not be reached.*\\nStart the server`));
  expect((await world.cli("show", await latestSession(world))).stdout).toContain("> Keep this prompt");
});

test("a refused key stops at once, and is never repeated", async ({ world, model }) => {
  world.environment.BELAY_API_KEY = `${KEY}\n`;
  model.script(fail(401, `Incorrect key: ${KEY}`));
  const message = await failure(world);
  expect(message).toMatch(/refused the key.*\n.*BELAY_API_KEY/);
  expect(message).not.toContain(KEY);
  expect(model.requests).toMatchObject([{ authorization: `Bearer ${KEY}` }]);
});

test("the key reaches neither a command nor the record", async ({ world }) => {
  world.environment.BELAY_API_KEY = KEY;
  world.write({ "notes.txt": KEY });
  const { session } = await world.round([shell("echo [$BELAY_API_KEY]"), read("notes.txt")]);
  expect(results(world)[0]).toContain("[]");
  expect((await world.cli("show", session, "--json")).stdout).not.toContain(KEY);
});

test("no model, a wrong address, a missing folder and an unknown session each name the next step", async ({
  world,
  model,
}) => {
  expect(await failure(world, "--workspace", "missing")).toMatch(/missing does not exist.\nCheck the path/);
  expect(await failure(world, "--session", "../nope")).toMatch(/no session.*\n.*belay sessions/);
  world.environment.BELAY_BASE_URL = model.url.replace("/v1", "/");
  expect(await failure(world)).toMatch(/404.*\n.*ends in \/v1/);
  world.forgetModel();
  expect(await failure(world)).toMatch(/No model is set up.\n.*belay tour/);
  const piped = await world.run("sh", ["-c", 'echo From a pipe | "$0" run -', cliProgram()]);
  expect(piped.stderr).toContain("From a pipe");
});

test("wrong usage exits 2, and a wrong call 1", async ({ world }) => {
  expect((await world.cli("undo")).status).toBe(2);
  expect(await world.cli("sesions")).toMatchObject({ status: 2, stderr: expect.stringContaining("'sessions'") });
  expect(await world.cli("call", "review.undo", '{"session": "a", "dryrun": true}')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("dryrun"),
  });
  expect((await world.cli("call", "nothing")).stderr).toContain("no method");
  expect((await world.cli("missing-folder")).stderr).toContain("does not exist");
});

test("a malformed settings file is named with its line and key", async ({ world }) => {
  const cases = [
    ['theme = "dark"\n\n[providers.a]\nmodel = unquoted\n', "line 4, key `model`"],
    ['[agent]\nmax_tool_rounds = "ten"\n', "line 2, key `agent.max_tool_rounds`"],
    ["# mine\n[history]\nmax_file_mb = 1\n", "line 3, key `history.max_file_mb`"],
    [`[providers.a]\napi_key = "${KEY}"\n`, "does not belong in this file"],
    ['[approvals]\nautonomy = "ask."\n', "line 2, key `approvals.autonomy`"],
    ['\n[[approvals.rules]]\npermission = "deny"\n', "line 2, key `approvals.rules[0]`"],
    ['[sandbox]\nwritable = ["relative"]\n', "line 2, key `sandbox.writable"],
    ['[license]\nfallback = "Mine"\n', "line 2, key `license.fallback`"],
    ["format = 2\n", "Update Belay"],
  ] as const;
  for (const [text, named] of cases) {
    writeFileSync(configFile(world), text);
    const message = await failure(world);
    expect(message).toContain(configFile(world));
    expect(message).toContain(named);
    expect(message).not.toContain(KEY);
    expect((await world.cli("call", "settings.save", '{"theme": "light"}')).status).toBe(1);
    expect(readFileSync(configFile(world), "utf8")).toBe(text);
  }
  expect((await world.cli("doctor")).status).toBe(1);
});

test("saving keeps the comments, endings and encoding of the settings file", async ({ world, model }) => {
  world.forgetModel();
  const text = (name: string) =>
    `\ufeff# Mine\r\ntheme = "Dark"\r\n\r\n[providers.home] # near\r\nbase_url = "${model.url}/"\r\nmodel = "${name}" # why\r\n`;
  for (const encoding of ["utf8", "utf16le"] as const) {
    writeFileSync(configFile(world), text("old"), encoding);
    expect(await json(world, "call", "settings.save", '{"model": "new"}')).toMatchObject({
      theme: "dark",
      model: "new",
    });
    expect(readFileSync(configFile(world), encoding)).toBe(text("new"));
  }
  await world.round([]);
  expect(model.requests[0]?.body.model).toBe("new");
});

test("with no keychain a key goes to a private file, and only to its own server", async ({ world, model }) => {
  test.skip(process.platform !== "linux", "elsewhere the user's own keychain would answer");
  const saved = await json(world, "call", "settings.save", JSON.stringify({ api_key: KEY }));
  expect([saved.key_source, statSync(join(world.belayHome, "secrets.json")).mode & 0o777]).toEqual(["file", 0o600]);
  await world.round([]);
  world.environment.BELAY_BASE_URL = model.url.replace("127.0.0.1", "localhost");
  await world.round([]);
  expect(model.requests.map(({ authorization }) => authorization)).toEqual([`Bearer ${KEY}`, undefined]);
});

test("with a keychain a key goes there, and into no file of Belay's", async ({ world, model }) => {
  test.skip(process.platform !== "linux", "it starts a Secret Service of its own, which is Linux's");
  model.script({ text: "Done." });
  const script = `printf scratch | gnome-keyring-daemon --unlock --foreground --components=secrets >/dev/null &
    trap "kill $!" EXIT
    until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames | grep -q freedesktop.secrets; do sleep 0.1; done
    "$0" call settings.save --json '{"api_key": "${KEY}"}' && "$0" run Go`;
  const { stdout } = await world.run("dbus-run-session", ["--", "sh", "-c", script, cliProgram()]);
  expect(stdout).toContain('"key_source":"keychain"');
  expect(model.requests).toMatchObject([{ authorization: `Bearer ${KEY}` }]);
  expect((await world.run("grep", ["-rl", KEY, world.folder])).stdout).toBe("");
});

test("a rule that could never apply is not taken silently", async ({ world }) => {
  const load = (line: string) => {
    world.configure({ "config.toml": `[[approvals.rules]]\n${line}\npermission = "deny"\n` });
    return json(world, "call", "settings.get");
  };
  expect.soft((await load('tool = "run-shel"')).error?.message).toMatch(/line [12].*run-shel/);
  expect((await load('command = "git\u00a0push"')).rules).toMatchObject([{ command: "git push" }]);
});
