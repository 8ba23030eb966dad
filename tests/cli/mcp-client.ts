import type { Event, McpServer } from "../../ui/src/api/generated";
import { call, type Server, type Step, type World } from "../support";
import { ofType } from "./calling";
import { json } from "./running";

export const ALLOW = "--approvals=allow";

export const use = (tool: string, input: object = {}): Step => call(`mcp__${tool}`, input);
export const search = (query: string): Step => call("tool_search", { query });
export const warningsIn = (events: Event[]): string[] => ofType(events, "warning").map(({ message }) => message);

const byName = (servers: McpServer[]): Record<string, McpServer> =>
  Object.fromEntries(servers.map((server) => [server.name, server]));

/** What `belay mcp` says. */
export const listed = async (world: World, ...args: string[]) => byName(await json(world, "mcp", ...args));

/** What a running Belay says, once no server is starting. */
export const settled = async (world: World, server: Server) =>
  byName((await server.call("mcp.list", { workspace: world.workspace, wait: true })).servers);

export const ownNames = (server?: McpServer): string[] => server?.tools.map(({ own_name }) => own_name) ?? [];
