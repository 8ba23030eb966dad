// What the conformance suite starts as its client. It plays the user and the model, and only `belay` speaks MCP.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { McpServer, McpSettings } from "../../ui/src/api/generated";
import { defineMcp } from "../support/mcp";
import { call, type ModelRequest, type Step, say } from "../support/model";
import { cliProgram } from "../support/paths";
import { World } from "../support/world";

interface Context extends Pick<McpSettings, "client_id" | "client_secret"> {
  toolCalls?: { name: string; arguments: object }[];
}

/** Belay never signs in by itself, so it is the user who gives up. */
const MOST_SIGN_INS = 3;
const PREFIX = "mcp__suite__";
const context: Context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");

function settings(): McpSettings {
  const { client_id, client_secret } = context;
  const url = process.argv.at(-1);
  if (process.env.MCP_CONFORMANCE_SCENARIO === "auth/basic-cimd") {
    return { url, client_id: "https://conformance-test.local/client-metadata.json" };
  }
  return { url, ...(client_id && { client_id }), ...(client_secret && { client_secret }) };
}

/** The model calls each MCP tool that it is given, once. */
function nextStep({ body }: ModelRequest): Step {
  const tools = (body.tools ?? []).map((tool) => tool.function).filter(({ name }) => name.startsWith(PREFIX));
  const tool = tools[body.messages.filter(({ role }) => role === "tool").length];
  if (!tool) return say("Done.");
  const given = context.toolCalls?.find(({ name }) => PREFIX + name === tool.name);
  if (given) return call(tool.name, given.arguments);
  if (tool.name.endsWith("json_schema_echo")) {
    return call(tool.name, { schema: tools.find((other) => other !== tool)?.parameters });
  }
  const { required = [], properties = {} } = tool.parameters as {
    required?: string[];
    properties?: Record<string, { type?: string }>;
  };
  const sample = (name: string) => (/number|integer/.test(properties[name]?.type ?? "") ? 2 : "sample");
  return call(tool.name, Object.fromEntries(required.map((name) => [name, sample(name)])));
}

async function signIn(world: World): Promise<void> {
  const child = world.spawn(cliProgram(), ["mcp", "login", "suite", "--no-browser"]);
  const ended = Promise.all([once(child, "close"), text(child.stderr)]);
  for await (const url of createInterface({ input: child.stdout })) {
    if (/^http:\/\/(localhost|127\.0\.0\.1):/.test(url)) await fetch(url);
  }
  const [[status], errors] = await ended;
  if (status !== 0) throw new Error(errors);
}

/** Gives whether Belay asks for a sign-in. */
async function work(world: World): Promise<boolean> {
  const { stdout, stderr } = await world.cli("run", "Try each tool", "--agent=compact", "--approvals=allow", "--json");
  console.log(stdout, stderr);
  if (stdout.includes("belay mcp login")) return true;
  if (!stdout.includes('"type":"warning"') || stdout.includes('"type":"call_end"')) return false;
  const [server]: McpServer[] = JSON.parse((await world.cli("mcp", "--json")).stdout);
  if (server?.state === "failed") throw new Error(server.error?.message);
  return server?.state === "needs_sign_in";
}

const world = await World.create();
process.once("SIGTERM", () => void world.dispose().finally(() => process.exit(1)));
try {
  defineMcp(world, "suite", settings());
  world.model.respond(nextStep);
  for (let signIns = 0; await work(world); signIns++) {
    if (signIns === MOST_SIGN_INS) throw new Error("Belay still asks for a sign-in.");
    await signIn(world);
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  await world.dispose();
}
