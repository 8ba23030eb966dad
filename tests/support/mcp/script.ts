/** How a stand-in reaches Belay, over either transport. */
export interface Peer {
  /** Sends a JSON-RPC message. */
  send(message: object): void;
  /** Writes to standard output, or to the body of the answer. */
  print(text: string): void;
  /** The process exits with status 3, or the connection breaks. */
  crash(): void;
}

export interface Message {
  id?: number | string;
  method?: string;
  params?: { name?: string; arguments?: Record<string, unknown>; [key: string]: unknown };
  result?: unknown;
  error?: { code: number; message: string };
}

export interface StandInTool {
  name: string;
  description?: string;
  inputSchema?: unknown;
  annotations?: { readOnlyHint?: boolean };
  /** Gives a whole result, or its text. The default is "NAME ran". What it throws is sent as an error. */
  run?(input: Record<string, unknown>, peer: Peer): unknown;
}

export interface McpScript {
  tools?: StandInTool[];
  /** Results by method, in place of the usual ones. */
  requests?: Record<string, (parameters: NonNullable<Message["params"]>, peer: Peer) => unknown>;
}

export const described = ({ run: _, ...tool }: StandInTool): object => ({ inputSchema: { type: "object" }, ...tool });

/** The answer of a server that speaks the session-based revision. */
export async function answer(
  script: McpScript,
  { id, method = "", params = {} }: Message,
  peer: Peer,
): Promise<Message> {
  const { tools = [], requests } = script;
  const usual: McpScript["requests"] = {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: "stand-in", version: "1.0.0" },
    }),
    ping: () => ({}),
    "tools/list": () => ({ tools: tools.map(described) }),
    "tools/call": async () => {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) throw new Error(`Unknown tool: ${params.name}`);
      const result = tool.run ? await tool.run(params.arguments ?? {}, peer) : `${tool.name} ran`;
      return typeof result === "string" ? { content: [{ type: "text", text: result }] } : result;
    },
  };
  const handler = requests?.[method] ?? usual[method];
  if (!handler) return { id, error: { code: -32601, message: "Method not found" } };
  try {
    return { id, result: await handler(params, peer) };
  } catch (error) {
    return { id, error: { code: -32603, message: (error as Error).message } };
  }
}
