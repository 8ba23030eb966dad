import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runStep, tool } from "../../../scripts/lib/run";
import type { World } from "../../support/world";

/** Builds one of the pages beside this file, which hold none of Belay's code, and gives its folder. */
export async function buildBarePage(world: World, name: "page" | "floor" | "rust"): Promise<string> {
  const source = fileURLToPath(new URL(name, import.meta.url));
  const built = join(world.folder, `bare-${name}`);
  await runStep(
    tool("vite", "build", source, "--outDir", built, "--emptyOutDir", "--logLevel", "warn"),
    "The bare page did not build.",
  );
  return built;
}
