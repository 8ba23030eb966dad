import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { ExternalSettings } from "../../ui/src/api/generated";
import { toml } from "./language-servers";
import { root } from "./paths";
import type { World } from "./world";

interface Message {
  id?: number | string;
  method?: string;
  params?: { sessionId?: string; prompt?: { type: string; text?: string }[]; [key: string]: unknown };
  result?: unknown;
  error?: { code: number; message: string };
}

/** Thrown by a script, it becomes the request's error. */
export class AgentError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export const SIGN_IN_FIRST = -32000;

/** The answer to one prompt. It may give a stop reason other than `end_turn`. */
export type Turn = (agent: AgentProcess) => unknown;

export interface AgentScript {
  /** Added to its answer to `initialize`, such as `agentCapabilities` or `authMethods`. */
  introduction?: object;
  /** Answers by method, which replace the usual ones. */
  requests?: Record<string, (agent: AgentProcess) => unknown>;
  /** Awaited before the process reads anything. */
  onStart?(agent: AgentProcess): unknown;
  /** It ignores SIGTERM and the end of its input. */
  stubborn?: boolean;
}

/** Adds `[external.NAME]` to config.toml. Call it before Belay starts. */
export function defineExternal(world: World, name: string, settings: ExternalSettings): void {
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${toml(value)}\n`);
  appendFileSync(join(world.belayHome, "config.toml"), `\n[external.${name}]\n${lines.join("")}`);
}

/** An agent that speaks the Agent Client Protocol, and that the test scripts. */
export class AgentStandIn {
  /** One for each that Belay started, oldest first. */
  readonly processes: AgentProcess[] = [];
  readonly received: Message[] = [];
  /** The answers to the coming prompts. With none left, it says "Done." */
  readonly turns: Turn[] = [];
  settings: ExternalSettings = { command: process.execPath };
  private sessionCount = 0;

  /** The script may be changed at any time. */
  private constructor(public script: AgentScript) {}

  /** Give its `settings` to `defineExternal` or `external.save`. */
  static async start(world: World, script: AgentScript = {}): Promise<AgentStandIn> {
    const standIn = new AgentStandIn(script);
    const listener = createServer({ noDelay: true }, (socket) => {
      world.onDispose(() => socket.destroy());
      socket.on("error", () => {});
      // The process says who it is, and then nothing until it is told to listen.
      socket.once("data", (line) => {
        const { pid, folder } = JSON.parse(String(line));
        void standIn.attend(new AgentProcess(pid, folder, socket));
      });
    });
    world.onDispose(() => listener.close());
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const port = String((listener.address() as AddressInfo).port);
    standIn.settings.args = [join(root, "tests", "support", "language-server.mjs"), port];
    return standIn;
  }

  /** Starts one, and adds it to config.toml. */
  static async define(world: World, name = "guest", script: AgentScript = {}): Promise<AgentStandIn> {
    const standIn = await AgentStandIn.start(world, script);
    defineExternal(world, name, standIn.settings);
    return standIn;
  }

  get running(): AgentProcess[] {
    return this.processes.filter(({ socket }) => !socket.closed);
  }

  /** The text of each prompt so far. */
  get prompts(): string[] {
    return this.got("session/prompt").map((sent) => sent?.prompt?.map(({ text }) => text ?? "").join("\n") ?? "");
  }

  /** The parameters of each message of a method so far. */
  got(method: string): Message["params"][] {
    return this.received.filter((message) => message.method === method).map(({ params }) => params);
  }

  private async attend(agent: AgentProcess): Promise<void> {
    this.processes.push(agent);
    createInterface({ input: agent.socket })
      .on("error", () => {})
      .on("line", (line) => void this.take(agent, JSON.parse(line)));
    agent.order({ stubborn: this.script.stubborn });
    await this.script.onStart?.(agent);
    agent.order({ listen: true, stubborn: this.script.stubborn });
  }

  private async take(agent: AgentProcess, message: Message): Promise<void> {
    const { id, method, params } = message;
    this.received.push(message);
    if (method === undefined) agent.socket.emit(`answer ${id}`, message);
    if (method === "session/cancel") agent.socket.emit("cancel");
    if (method === undefined || id === undefined) return;
    agent.session = params?.sessionId ?? agent.session;
    try {
      agent.send({ id, result: (await this.answer(agent, method)) ?? {} });
    } catch (error) {
      agent.send({
        id,
        error: { code: error instanceof AgentError ? error.code : -32603, message: (error as Error).message },
      });
    }
  }

  private async answer(agent: AgentProcess, method: string): Promise<unknown> {
    const { requests, introduction } = this.script;
    if (requests?.[method]) return requests[method](agent);
    if (method === "initialize") return { protocolVersion: 1, agentCapabilities: {}, authMethods: [], ...introduction };
    if (method === "session/new") return { sessionId: `theirs-${++this.sessionCount}` };
    if (method === "session/resume" || method === "session/load") return {};
    if (method !== "session/prompt") throw new AgentError(-32601, "Method not found");

    agent.cancelled = new Promise((resolve) => agent.socket.once("cancel", () => resolve("cancelled")));
    const turn = this.turns.shift() ?? (() => agent.say("Done."));
    const reason = await turn(agent);
    return { stopReason: typeof reason === "string" ? reason : "end_turn" };
  }
}

export interface AgentCall {
  kind: "read" | "edit" | "delete" | "move" | "search" | "execute" | "think" | "fetch" | "other";
  title: string;
  /** Absolute. */
  paths?: string[];
  input?: object;
  /** It asks for permission first, and fails without it. */
  asks?: boolean;
  /** Its work, such as writing a file. It may give the call's output. */
  run?(): unknown;
  diff?: { path: string; oldText: string | null; newText: string };
  fails?: boolean;
}

const CHOICES = ["allow_always", "allow_once", "reject_always", "reject_once"];

/** One process of a stand-in. */
export class AgentProcess {
  session = "";
  /** Settles with the fitting stop reason once Belay cancels the present prompt. */
  cancelled: Promise<"cancelled"> = new Promise(() => {});
  private count = 0;

  constructor(
    readonly pid: number,
    /** Its working folder. */
    readonly folder: string,
    readonly socket: Socket,
  ) {}

  say(text: string): void {
    this.update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  }

  think(text: string): void {
    this.update({ sessionUpdate: "agent_thought_chunk", content: { type: "text", text } });
  }

  plan(steps: Record<string, "pending" | "in_progress" | "completed">): void {
    const entries = Object.entries(steps).map(([content, status]) => ({ content, status, priority: "medium" }));
    this.update({ sessionUpdate: "plan", entries });
  }

  /** A whole call. Gives Belay's choice, such as `allow_once`, `reject_once` or `cancelled`. */
  async call({ kind, title, paths = [], input, asks, run, diff, fails }: AgentCall): Promise<string> {
    const toolCallId = `call-${++this.count}`;
    const toolCall = { toolCallId, kind, title, locations: paths.map((path) => ({ path })), rawInput: input };
    const diffs = diff ? [{ type: "diff", ...diff }] : [];
    this.update({ sessionUpdate: "tool_call", ...toolCall, status: "pending" });
    const choice = asks ? await this.ask({ ...toolCall, content: diffs }) : "allow_once";
    if (!choice.startsWith("allow")) {
      this.update({ sessionUpdate: "tool_call_update", toolCallId, status: "failed" });
      return choice;
    }
    this.update({ sessionUpdate: "tool_call_update", toolCallId, status: "in_progress" });
    const text = await run?.();
    const content = [
      ...diffs,
      ...(typeof text === "string" ? [{ type: "content", content: { type: "text", text } }] : []),
    ];
    this.update({ sessionUpdate: "tool_call_update", toolCallId, status: fails ? "failed" : "completed", content });
    return choice;
  }

  async ask(toolCall: object): Promise<string> {
    const options = CHOICES.map((kind) => ({ optionId: kind, kind, name: kind }));
    const { result } = await this.request("session/request_permission", { toolCall, options });
    const { outcome } = result as { outcome: { outcome: string; optionId?: string } };
    return outcome.optionId ?? outcome.outcome;
  }

  request(method: string, parameters: object): Promise<Message> {
    const id = ++this.count;
    this.send({ id, method, params: { sessionId: this.session, ...parameters } });
    return new Promise((resolve) => this.socket.once(`answer ${id}`, resolve));
  }

  update(update: object): void {
    this.send({ method: "session/update", params: { sessionId: this.session, update } });
  }

  send(message: object): void {
    this.print(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  print(text: string): void {
    // The process reads each order as one line, which is slow for a very long one.
    for (let start = 0; start < text.length; start += 60_000) this.order({ stdout: text.slice(start, start + 60_000) });
  }

  /** It ends with status 3, after these words on standard error. */
  crash(stderr = ""): void {
    this.order({ stderr, exit: 3 });
  }

  order(order: object): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(order)}\n`);
  }
}
