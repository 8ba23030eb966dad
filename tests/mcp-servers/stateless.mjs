// A server made with the official SDK, which refuses every revision but the stateless one.
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const text = (value) => ({ content: [{ type: "text", text: value }] });
let grown = false;
let handler;

function makeServer() {
  const server = new McpServer({ name: "stateless", version: "1.0.0" });
  const addLate = () => server.registerTool("late", { description: "Was not there at first" }, () => text("Late."));
  server.registerTool(
    "greet",
    {
      description: "Greets a person",
      // Over HTTP, the SDK refuses a call that does not repeat this argument in a header.
      inputSchema: z.object({ name: z.string().meta({ "x-mcp-header": "Name" }) }),
      annotations: { readOnlyHint: true },
    },
    ({ name }) => text(`Hello, ${name}.`),
  );
  server.registerTool("grow", { description: "Adds a tool" }, () => {
    grown = true;
    if (handler) handler.notify.toolsChanged();
    else addLate();
    return text("Grown.");
  });
  if (grown) addLate();
  return server;
}

if (process.argv[2] === "stdio") {
  serveStdio(makeServer, { legacy: "reject" });
} else {
  handler = createMcpHandler(makeServer, { legacy: "reject" });
  createServer(toNodeHandler(handler)).listen();
}
