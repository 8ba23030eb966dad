import { run, tool } from "./lib/run";
import { installRustComponent } from "./lib/setup";

export async function main(): Promise<number> {
  await installRustComponent("rustfmt");
  const rust = await run(["cargo", "fmt", "--all"]);
  const web = await run(tool("biome", "check", "--write"));
  return rust || web;
}
