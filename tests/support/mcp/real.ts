import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { mcpServersPackage } from "../../../scripts/lib/mcp-servers";
import type { McpSettings } from "../../../ui/src/api/generated";
import { stopProcess } from "../processes";
import type { World } from "../world";

const scripts = {
  /** `server-everything`, which speaks the session-based revisions. */
  reference: "node_modules/@modelcontextprotocol/server-everything/dist/index.js",
  /** It has `greet {name}`, and `grow`, which adds the tool `late`. */
  stateless: "stateless.mjs",
};

export type RealServer = keyof typeof scripts;

function scriptOf(server: RealServer): string {
  if (!existsSync(join(mcpServersPackage, "node_modules"))) throw new Error("Run `npm ci` in tests/mcp-servers.");
  return join(mcpServersPackage, scripts[server]);
}

export const realOverStdio = (server: RealServer): McpSettings => ({
  command: process.execPath,
  args: [scriptOf(server), "stdio"],
});

/** Starts it on loopback. It ends with the world. */
export async function realOverHttp(world: World, server: RealServer) {
  let running = await start(world, server, 0);
  return {
    settings: { url: `http://127.0.0.1:${running.port}/mcp` },
    /** A new process takes the same port, and knows no session. */
    async restart(): Promise<void> {
      await stopProcess(running.child);
      running = await start(world, server, running.port);
    },
  };
}

async function start(world: World, server: RealServer, wanted: number) {
  const loopback = `${pathToFileURL(join(mcpServersPackage, "loopback.mjs"))}?port=${wanted}`;
  const child = world.spawn(process.execPath, ["--import", loopback, scriptOf(server), "streamableHttp"]);
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const port = await new Promise<number>((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (line.startsWith("port ")) resolve(Number(line.slice(5)));
    });
    child.once("close", () => reject(new Error(`The ${server} server ended:\n${errors}`)));
  });
  return { child, port };
}
