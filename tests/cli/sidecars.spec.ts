import { readFileSync } from "node:fs";
import { join } from "node:path";
import { agentBrowser, agentBrowserAsset, agentBrowserTarball } from "../../scripts/lib/browser-drivers";
import type { SidecarStatus } from "../../ui/src/api/generated";
import { call, expect, test, type World } from "../support";
import { listen } from "../support/notices";
import { Releases } from "../support/sidecars";
import { tarball } from "../support/tarball";
import { expectResults } from "./calling";
import { AGENT_BROWSER, browse, gateOf } from "./driving";
import { filesNamed, refusal } from "./installing";
import { json } from "./running";

test.skip(process.platform === "win32", "The stand-in for agent-browser is a shell script.");

const name = "agent-browser";
const install = (world: World, ...args: string[]) => world.cli("sidecars", "install", name, ...args);

async function status(world: World): Promise<SidecarStatus | undefined> {
  const all: SidecarStatus[] = await json(world, "sidecars");
  return all.find((sidecar) => sidecar.name === name);
}

test("without a sidecar its tool is absent and all say how to get it, and with one the tool works", async ({
  world,
}) => {
  const releases = await Releases.start(world);
  expect(await json(world, "sidecars")).toMatchObject([
    { name, tool: AGENT_BROWSER, supported: true, program: null },
    { name: "playwright-cli", version: null, program: null, how_to_get: expect.stringContaining("@playwright/cli") },
    { name: "peekaboo", supported: process.platform === "darwin", program: null },
  ]);
  expect(await gateOf(world, AGENT_BROWSER)).toBe("runtime");
  expect(await gateOf(world, "control_desktop_with_peekaboo")).toMatch(/capability|runtime/);
  expect((await world.cli("doctor")).stdout).toContain("belay sidecars install");
  await expectResults(world, [
    [call("tool_search", { query: "browser" }), /not available.*belay sidecars install/s],
    [browse("snapshot"), /did not run.*belay sidecars install/s],
  ]);
  expect(releases.requests, "nothing is downloaded unasked").toEqual([]);
  for (const other of ["playwright-cli", "nonesuch"]) {
    expect((await world.cli("sidecars", "install", other)).status, other).not.toBe(0);
  }

  expect(await install(world)).toMatchObject({ status: 0 });
  const program = join(world.belayHome, "sidecars", name, agentBrowser.tag, name);
  expect(await status(world)).toMatchObject({ program, source: "belay" });
  await expectResults(world, [[browse("get title"), /Downloaded/]], "--approvals", "allow");
});

test("a cut, altered or unverifiable download is rejected, and the old copy stays", async ({ world }) => {
  const releases = await Releases.start(world);
  const old = releases.program;
  releases.corrupt();
  expect(await install(world)).toMatchObject({ status: 1, stderr: expect.stringContaining("digest") });
  expect(filesNamed(world, /^agent-browser./)).toEqual([]);
  expect((await status(world))?.program).toBeNull();

  releases.send = undefined;
  await install(world);
  const program = (await status(world))?.program ?? "";
  releases.program = Buffer.from(`#!/bin/sh\n${"# Another\n".repeat(100)}`);
  const faults = {
    altered: () => releases.corrupt(),
    cut: () => releases.cut(),
    unverifiable: () => Object.assign(releases, { send: undefined, digest: null }),
  };
  for (const [fault, arrange] of Object.entries(faults)) {
    arrange();
    expect((await install(world)).status, fault).toBe(1);
    expect(old?.equals(readFileSync(program)), fault).toBe(true);
  }
});

test("a download shows its progress, can be cancelled, and goes on where it stopped", async ({ world }) => {
  const releases = await Releases.start(world);
  const total = releases.program?.length;
  const server = await world.serve();
  const notices = await listen(server);
  releases.stall();
  const cancelled = refusal(server, "sidecars.install", { name, ticket: "first" });
  const progress = () => notices.findLast(({ type }) => type === "sidecar_progress");
  await expect.poll(progress).toMatchObject({ ticket: "first", name, bytes: (total ?? 0) >> 1, total });
  expect((await status(world))?.program).toBeNull();
  expect((await refusal(server, "sidecars.install", { name })).code).toBe("busy");
  await server.call("sidecars.cancel", { ticket: "first" });
  expect((await cancelled).code).toBe("cancelled");

  expect(await server.call("sidecars.install", { name })).toContainEqual(expect.objectContaining({ source: "belay" }));
  expect(releases.requests.at(-1)?.headers.range).toMatch(/^bytes=[1-9]/);
});

test("with GitHub down, the makers' npm package is taken, and no other of its name", async ({ world }) => {
  const releases = await Releases.start(world);
  releases.program = undefined;
  const into = ["--into", join(world.folder, "bundled")];
  world.environment.BELAY_SIDECARS_DIR = into[1];
  releases.tarball = tarball([{ path: `${agentBrowser.npm.folder}/${agentBrowserAsset}`, content: "#!/bin/sh\n" }]);
  expect((await install(world, ...into)).status).toBe(1);
  expect((await status(world))?.program).toBeNull();

  releases.tarball = readFileSync(agentBrowserTarball);
  expect(await install(world, ...into)).toMatchObject({ status: 0 });
  const program = (await status(world))?.program ?? "";
  expect(program).toContain("bundled");
  expect((await world.run(program, ["--version"])).stdout).toContain(agentBrowser.npm.version);
  expect(filesNamed(world, /^agent-browser.|\.tgz/), "the other builds and the archive are not kept").toEqual([]);
});
