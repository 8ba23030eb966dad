import { join } from "node:path";
import { root } from "./paths";
import { installTestPackage } from "./test-packages";

export const mcpServersPackage: string = join(root, "tests", "mcp-servers");

/** Installs the reference server, and the SDK from which the stateless one is made. */
export function installMcpServers(): Promise<void> {
  return installTestPackage(mcpServersPackage, "MCP servers");
}
