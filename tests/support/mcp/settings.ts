import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { McpSettings } from "../../../ui/src/api/generated";
import { toml } from "../language-servers";
import type { World } from "../world";

/** Adds `[mcp.NAME]` to config.toml. Call it before Belay starts. */
export function defineMcp(world: World, name: string, settings: McpSettings): void {
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${toml(value)}\n`);
  appendFileSync(join(world.belayHome, "config.toml"), `\n[mcp.${JSON.stringify(name)}]\n${lines.join("")}`);
}
