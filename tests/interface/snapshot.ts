import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/paths";
import type { Server } from "../support/server";
import type { World } from "../support/world";
import { commandsOf } from "./commands";
import { methodsIn } from "./methods";
import { settingsOf } from "./settings";
import type { Surface } from "./shape";
import { toolsIn } from "./tools";

export const snapshotFile: string = join(root, "tests", "interface", "snapshot.jsonl");

const source = (path: string): string => readFileSync(join(root, path), "utf8");

export function readSnapshot(): Surface {
  const lines = readFileSync(snapshotFile, "utf8").split("\n").filter(Boolean);
  return Object.fromEntries(lines.map((line) => JSON.parse(line)));
}

/** One entry a line and sorted, so that a diff shows what changed. */
export function writeSnapshot(surface: Surface): void {
  const lines = Object.entries(surface).map((entry) => `${JSON.stringify(entry)}\n`);
  writeFileSync(snapshotFile, lines.sort().join(""));
}

/** What this build offers to scripts, clients, settings files and models. */
export async function surfaceOf(world: World): Promise<Surface> {
  const server = await world.serve();
  const tools = toolsIn(source("docs/tool-reference.md"));
  return {
    ...(await commandsOf(world)),
    ...(await routesOf(server, Object.keys(tools))),
    ...methodsIn(source("ui/src/api/generated.ts")),
    ...tools,
    settings: await settingsOf(world, server),
  };
}

/** A router cannot be listed, so each path in its source is tried, and each tool's name, which a file route has. */
async function routesOf(server: Server, tools: string[]): Promise<Surface> {
  const written = source("src-tauri/crates/app/src/server/mod.rs").matchAll(/\.route\("(.*?)"/g);
  const paths = [...[...written].map(([, path = ""]) => path), ...tools.map((tool) => tool.replace("tool ", "/v1/"))];
  const routes: Surface = {};
  for (const path of paths) {
    for (const method of ["GET", "POST"]) {
      const response = await fetch(server.url + path.replace("{method}", "app.info"), {
        method,
        headers: { authorization: `Bearer ${server.token}` },
      });
      await response.arrayBuffer();
      if (![404, 405].includes(response.status)) routes[`route ${method} ${path}`] = "unknown";
    }
  }
  return routes;
}
