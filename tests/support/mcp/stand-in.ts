import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { McpSettings } from "../../../ui/src/api/generated";
import { root } from "../paths";
import type { World } from "../world";
import { answer, type McpScript, type Message, type Peer } from "./script";

export { described, type McpScript, type Peer, type StandInTool } from "./script";

const encode = (message: object): string => JSON.stringify({ jsonrpc: "2.0", ...message });

async function listen(world: World, server: Server): Promise<number> {
  server.on("connection", (socket) => world.onDispose(() => socket.destroy()));
  world.onDispose(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

/** An MCP server that the test scripts. Give its `settings` to `defineMcp`, `mcp.save` or `.mcp.json`. */
export abstract class McpStandIn<Script extends McpScript = McpScript> {
  readonly received: Message[] = [];
  settings: McpSettings = {};

  /** The script may be changed at any time. */
  protected constructor(public script: Script) {}

  /** The names of the tools that were called, in order. */
  get calls(): (string | undefined)[] {
    return this.got("tools/call").map(({ params }) => params?.name);
  }

  got(method: string): Message[] {
    return this.received.filter((message) => message.method === method);
  }

  /** Sends a message that belongs to no request. */
  abstract announce(message: object): void;

  /** Forgets its clients, as a server does that is started again. */
  abstract restart(): Promise<void>;
}

export interface StdioScript extends McpScript {
  /** Awaited before the process reads anything. */
  onStart?(process: McpProcess): unknown;
  /** It ignores SIGTERM and the end of its input. */
  stubborn?: boolean;
}

export class StdioStandIn extends McpStandIn<StdioScript> {
  /** One for each that Belay started, oldest first. */
  readonly processes: McpProcess[] = [];

  static async start(world: World, script: StdioScript = {}): Promise<StdioStandIn> {
    const standIn = new StdioStandIn(script);
    const listener = createServer({ noDelay: true }, (socket) => {
      socket.on("error", () => {});
      // The process says who it is, and then nothing until it is told to listen.
      socket.once("data", (line) => void standIn.attend(socket, JSON.parse(String(line))));
    });
    const args = [join(root, "tests", "support", "language-server.mjs"), String(await listen(world, listener))];
    standIn.settings = { command: process.execPath, args };
    return standIn;
  }

  get running(): McpProcess[] {
    return this.processes.filter(({ socket }) => !socket.closed);
  }

  announce(message: object): void {
    for (const process of this.running) process.send(message);
  }

  async restart(): Promise<void> {
    const ends = this.running.map(({ socket }) => new Promise((resolve) => socket.once("close", resolve)));
    for (const process of this.running) process.crash();
    await Promise.all(ends);
  }

  private async attend(socket: Socket, { pid, folder }: { pid: number; folder: string }): Promise<void> {
    const process = new McpProcess(pid, folder, socket);
    this.processes.push(process);
    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", async (line) => {
        const message: Message = JSON.parse(line);
        this.received.push(message);
        if (message.method && message.id !== undefined) process.send(await answer(this.script, message, process));
      });
    process.order({ stubborn: this.script.stubborn });
    await this.script.onStart?.(process);
    process.order({ listen: true, stubborn: this.script.stubborn });
  }
}

export class McpProcess implements Peer {
  constructor(
    readonly pid: number,
    /** Its working folder. */
    readonly folder: string,
    readonly socket: Socket,
  ) {}

  send(message: object): void {
    this.print(`${encode(message)}\n`);
  }

  print(text: string): void {
    // The process reads each order as one line, which is slow for a very long one.
    for (let start = 0; start < text.length; start += 60_000) this.order({ stdout: text.slice(start, start + 60_000) });
  }

  complain(stderr: string): void {
    this.order({ stderr });
  }

  crash(): void {
    this.order({ exit: 3 });
  }

  order(order: object): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(order)}\n`);
  }
}

export interface HttpScript extends McpScript {
  /** It sees each request first. Once it has begun an answer, the request goes no further. */
  intercept?(request: IncomingMessage, body: string, response: ServerResponse): unknown;
}

export class HttpStandIn extends McpStandIn<HttpScript> {
  readonly requests: IncomingMessage[] = [];
  readonly sessions = new Set<string>();
  /** Those that Belay holds open to hear announcements. */
  readonly streams = new Set<ServerResponse>();
  url = "";

  static async start(world: World, script: HttpScript = {}): Promise<HttpStandIn> {
    const standIn = new HttpStandIn(script);
    const server = createHttpServer({ noDelay: true }, (request, response) => {
      standIn.attend(request, response).catch((error: Error) => response.destroy(error));
    });
    standIn.url = `http://127.0.0.1:${await listen(world, server)}/mcp`;
    standIn.settings = { url: standIn.url };
    return standIn;
  }

  announce(message: object): void {
    for (const stream of this.streams) stream.write(`data: ${encode(message)}\n\n`);
  }

  async restart(): Promise<void> {
    this.sessions.clear();
    for (const stream of this.streams) stream.destroy();
  }

  private async attend(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const body = await text(request);
    this.requests.push(request);
    await this.script.intercept?.(request, body, response);
    if (response.headersSent) return;
    if (request.url !== "/mcp") return response.writeHead(404).end("No such page");

    const message: Message = body ? JSON.parse(body) : {};
    const session = request.headers["mcp-session-id"];
    if (message.method === "initialize") {
      const id = randomUUID();
      this.sessions.add(id);
      response.setHeader("mcp-session-id", id);
    } else if (typeof session !== "string") {
      const refusal = encode({ id: null, error: { code: -32000, message: "Bad Request: Server not initialized" } });
      return response.writeHead(400, { "content-type": "application/json" }).end(refusal);
    } else if (!this.sessions.has(session)) {
      return response.writeHead(404).end("No such session");
    } else if (request.method === "DELETE") {
      this.sessions.delete(session);
      return response.end();
    }

    if (request.method === "POST") this.received.push(message);
    if (request.method === "POST" && (!message.method || message.id === undefined))
      return response.writeHead(202).end();
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    if (request.method === "GET") return this.streams.add(response.once("close", () => this.streams.delete(response)));

    const peer: Peer = {
      send: (sent) => peer.print(`data: ${encode(sent)}\n\n`),
      print: (printed) => void (response.writableEnded || response.write(printed)),
      crash: () => void response.destroy(),
    };
    peer.send(await answer(this.script, message, peer));
    response.end();
  }
}

export const standIns = { stdio: StdioStandIn, HTTP: HttpStandIn };
