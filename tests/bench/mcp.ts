import assert from "node:assert/strict";
import { once } from "node:events";
import { installMcpServers } from "../../scripts/lib/mcp-servers";
import { defineMcp, HttpStandIn, realOverStdio } from "../support/mcp";
import { call, say } from "../support/model";
import { cliProgram } from "../support/paths";
import { World } from "../support/world";
import type { Figure } from "./figures";
import { measureRound } from "./measure";

const RUNS = 11;

export async function mcp(): Promise<Figure[]> {
  await installMcpServers();
  const [bare, ten, many] = [await World.create(), await World.create(), await World.create()];
  try {
    return [...(await tenServers(bare, ten)), await manyTools(bare, many)];
  } finally {
    await Promise.all([bare, ten, many].map((world) => world.dispose()));
  }
}

async function tenServers(bare: World, ten: World): Promise<Figure[]> {
  const dead = await HttpStandIn.start(ten, { intercept: (_request, _body, response) => once(response, "close") });
  defineMcp(ten, "dead", { ...dead.settings, start_timeout: 15 });
  for (let number = 1; number < 10; number++) defineMcp(ten, `real${number}`, realOverStdio("reference"));
  const { stdout } = await ten.run(cliProgram(), ["mcp", "--json"]);
  const states = JSON.parse(stdout).map(({ state }: { state: string }) => state);
  assert.deepEqual(states, ["failed", ...Array(9).fill("ready")]);

  const ways = {
    "From opening a workspace to the first request, with ten MCP servers": openAndAsk,
    "`belay run` to its first request, with ten MCP servers": async (world: World) =>
      Number((await measureRound(world, [])).arrivals[0]),
  };
  const figures: Figure[] = [];
  for (const [work, measure] of Object.entries(ways)) {
    const [samples, without]: [number[], number[]] = [[], []];
    while (samples.length < RUNS) {
      without.push(await measure(bare));
      samples.push(await measure(ten));
    }
    figures.push({ work, samples, unit: "ms", against: { name: "none", samples: without }, target: { atMost: 1.2 } });
  }
  return figures;
}

/** As a window does it, for a user who sends a prompt at once. */
async function openAndAsk(world: World): Promise<number> {
  const { model, workspace } = world;
  const server = await world.serve({ workspace: null });
  // The first call also makes the connection.
  await server.call("app.info", {});
  const arrival = new Promise<number>((resolve) => {
    model.script({ ...say("Done."), pause: async () => resolve(Number(model.requests.at(-1)?.receivedAt)) });
  });
  const start = performance.now();
  await server.call("workspace.open", { workspace });
  await server.call("rounds.start", { workspace, prompt: "Hello" });
  const taken = (await arrival) - start;
  await server.stop();
  return taken;
}

async function manyTools(bare: World, many: World): Promise<Figure> {
  const inputSchema = { type: "object", properties: { id: { type: "string", description: "The record's number" } } };
  for (let server = 0; server < 10; server++) {
    const tools = Array.from({ length: 50 }, (_, tool) => ({
      name: `find_record_${tool}`,
      description: `Finds a record of kind ${tool} by its number, and gives its fields and its history.`,
      inputSchema,
    }));
    defineMcp(many, `service${server}`, (await HttpStandIn.start(many, { tools })).settings);
  }
  const added = (await firstRequestBytes(many, 500)) - (await firstRequestBytes(bare, 0));
  const { results } = await measureRound(many, [call("mcp__service9__find_record_49", { id: "1" })]);
  assert.match(results[0] ?? "", /find_record_49 ran/);
  const work = "What 500 MCP tools add to the first request of `coder`";
  return { work, samples: [added / 1000], unit: "kB", target: { under: 2 } };
}

/** The round starts only once every tool is known, so that the request could name them. */
async function firstRequestBytes(world: World, tools: number): Promise<number> {
  const { model, workspace } = world;
  const server = await world.serve();
  const { servers } = await server.call("mcp.list", { workspace, wait: true });
  assert.equal(servers.flatMap((one) => one.tools).length, tools);
  const arrival = new Promise<void>((resolve) => model.script({ ...say("Done."), pause: async () => resolve() }));
  await server.call("rounds.start", { workspace, prompt: "Hello" });
  await arrival;
  await server.stop();
  return Buffer.byteLength(model.requests.at(-1)?.raw ?? "");
}
