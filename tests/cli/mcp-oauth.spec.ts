import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, test, type World } from "../support";
import { defineMcp, OAuthStandIn } from "../support/mcp";
import { cliProgram } from "../support/paths";
import { runCalls, ServedRound } from "./commands";
import { ALLOW, listed, search, settled, use, warningsIn } from "./mcp-client";

test.skip(process.platform !== "linux", "elsewhere the user's own keychain would answer");

async function guarded(world: World): Promise<OAuthStandIn> {
  const tell = () => `You are ${[...guard.accessTokens]}`;
  const guard: OAuthStandIn = await OAuthStandIn.start(world, {
    tools: [{ name: "look" }, { name: "tell", run: tell }],
  });
  defineMcp(world, "toy", guard.server.settings);
  return guard;
}

async function login(world: World): Promise<{ status: number; errors: string }> {
  const child = world.spawn(cliProgram(), ["mcp", "login", "toy", "--no-browser"]);
  const ended = Promise.all([once(child, "close"), text(child.stderr)]);
  for await (const url of createInterface({ input: child.stdout })) await fetch(url);
  const [[status], errors] = await ended;
  return { status, errors };
}

test("the command line signs in and out, and a token reaches no model", async ({ world, model }) => {
  const guard = await guarded(world);
  const before = await runCalls(world, [search("look")]);
  for (const told of [before.results[0], warningsIn(before.events)[0]]) expect(told).toMatch(/toy.*sign/is);
  guard.denies = true;
  expect(await login(world)).toEqual({ status: 1, errors: expect.stringMatching(/denied/) });
  guard.denies = false;
  expect(await login(world)).toMatchObject({ status: 0 });
  expect((await listed(world)).toy).toMatchObject({ state: "ready", signed_in: true });

  const { events, results } = await runCalls(world, [use("toy__tell")], ALLOW);
  expect(results).toEqual(["You are [hidden: token]"]);
  expect(JSON.stringify([events, model.requests.at(-1)?.raw, world.read("../data/config.toml")])).not.toContain(
    "access-",
  );
  expect((await world.cli("mcp", "logout", "toy")).status).toBe(0);
  expect((await listed(world)).toy).toMatchObject({ state: "needs_sign_in", signed_in: false });
  expect(world.read("../data/secrets.json") ?? "").not.toMatch(/access-|refresh-/);
});

test("an expired token is refreshed, and with no way to do so the user is asked to sign in", async ({ world }) => {
  const guard = await guarded(world);
  const round = await ServedRound.start(world, undefined, { approvals: "allow" });
  const state = async () => (await settled(world, round.server)).toy?.state;
  const begin = async () => (await round.server.call("mcp.sign_in", { workspace: world.workspace, name: "toy" })).url;
  expect(await state()).toBe("needs_sign_in");
  const url = await begin();
  const stray = await fetch(`${new URL(url).searchParams.get("redirect_uri")}?code=stray&state=wrong`);
  expect([stray.ok, guard.grants], "a redirect of another sign-in is passed over").toEqual([false, []]);
  await fetch(url);
  await expect.poll(state).toBe("ready");

  guard.accessTokens.clear();
  expect(await round.do(use("toy__look", { number: 1 }))).toBe("look ran");
  expect(guard.grants).toEqual(["authorization_code", "refresh_token"]);

  // Another process uses up the refresh token that this one has seen.
  guard.accessTokens.clear();
  expect((await listed(world)).toy?.state).toBe("ready");
  expect(await round.do(use("toy__look", { number: 2 }))).toBe("look ran");

  guard.accessTokens.clear();
  guard.refreshTokens.clear();
  expect(await round.do(use("toy__look", { number: 3 }))).toMatch(/sign.in/i);
  expect(await state()).toBe("needs_sign_in");
  await fetch(await begin());
  await expect.poll(state).toBe("ready");
  expect(await round.do(use("toy__look", { number: 4 }))).toBe("look ran");
  expect(guard.server.calls).toHaveLength(3);
});

test("a sign-in lasts though only the challenge says where to sign in, and through an outage", async ({ world }) => {
  const guard = await guarded(world);
  guard.description = "/described/elsewhere";
  guard.issuerPath = "/tenant";
  expect(await login(world)).toMatchObject({ status: 0 });
  expect((await listed(world)).toy?.state).toBe("ready");

  const { intercept } = guard.server.script;
  guard.server.script.intercept = (_request, _body, response) => response.writeHead(404).end();
  expect((await listed(world)).toy?.state).toBe("failed");
  guard.server.script.intercept = intercept;
  expect((await listed(world)).toy?.state).toBe("ready");
});
