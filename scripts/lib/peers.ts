import { join } from "node:path";
import { root } from "./paths";
import { installTestPackage } from "./test-packages";

const folder = join(root, "tests", "peers");
const modules = join(folder, "node_modules");
const codexTarget = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-unknown-linux-musl`;

/** The native programs for Linux. Codex's launcher would add the start of Node to its times. */
export const peerPrograms = {
  codex: join(modules, "@openai", `codex-linux-${process.arch}`, "vendor", codexTarget, "bin", "codex"),
  opencode: join(modules, `opencode-linux-${process.arch}`, "bin", "opencode"),
};

export function installPeers(): Promise<void> {
  return installTestPackage(folder, "Codex and opencode");
}
