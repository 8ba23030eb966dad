import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** One reply of the scripted model. */
export interface Step {
  text?: string;
  reasoning?: string;
  /** A string is sent as it is, so it may be malformed. */
  calls?: { name: string; arguments: object | string }[];
  error?: { status: number; message: string };
  /** Awaited after `text` is streamed, and before the rest. */
  pause?: () => Promise<void>;
  textAfterPause?: string;
}

export interface HeldStep extends Step {
  /** Settles once the step's text is sent and the reply is waiting. */
  reached: Promise<void>;
  release(): void;
}

export interface ModelRequest {
  body: {
    model: string;
    messages: { role: string; content: string | null }[];
    tools?: { function: { name: string; parameters: { properties: Record<string, { enum?: string[] }> } } }[];
    parallel_tool_calls?: boolean;
  };
  authorization: string | undefined;
  /** By `performance.now()`. */
  receivedAt: number;
  answeredAt?: number;
}

export const say = (text: string): Step => ({ text });
export const call = (name: string, input: object | string): Step => ({ calls: [{ name, arguments: input }] });
export const read = (path: string): Step => call("read_file", { path });
export const create = (path: string, content: string): Step => call("edit_file", { file_path: path, content });
export const edit = (path: string, from: string, to: string): Step =>
  call("edit_file", { file_path: path, old_string: from, new_string: to });
export const remove = (path: string): Step => call("delete_file", { path });
export const shell = (command: string): Step => call("run_shell", { command });
export const fail = (status: number, message: string): Step => ({ error: { status, message } });

/** Several steps as one reply, such as a sentence and two calls. */
export const together = (...steps: Step[]): Step => ({
  text: steps.map((step) => step.text ?? "").join(""),
  calls: steps.flatMap((step) => step.calls ?? []),
});

/** Streams the step's text, waits for `release()`, then sends `textAfterPause` and the step's calls. */
export function hold(step: Step = {}, textAfterPause = ""): HeldStep {
  let arrive = (): void => {};
  let release = (): void => {};
  const reached = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const pause = (): Promise<void> => {
    arrive();
    return released;
  };
  return { ...step, textAfterPause, pause, reached, release };
}

/** A streaming Chat Completions server on loopback that answers each request with the next step. */
export class ScriptedModel {
  readonly name = "scripted-model";
  readonly requests: ModelRequest[] = [];
  private readonly steps: Step[] = [];
  private callCount = 0;
  private readonly server = createServer({ noDelay: true }, (request, response) => {
    this.answer(request, response).catch((error: Error) => response.destroy(error));
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  /** Ends in `/v1`. */
  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  /** Adds replies to the queue. A round ends at a reply without calls. */
  script(...steps: Step[]): void {
    this.steps.push(...steps);
  }

  async stop(): Promise<void> {
    if (!this.server.listening) return;
    const closed = once(this.server.close(), "close");
    this.server.closeAllConnections();
    await closed;
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const receivedAt = performance.now();
    if (request.url === "/v1/models") return sendJson(response, 200, { data: [{ id: this.name }] });
    if (request.url !== "/v1/chat/completions") return sendJson(response, 404, { error: { message: "No such route" } });

    const body = (await json(request)) as ModelRequest["body"];
    const record: ModelRequest = { body, authorization: request.headers.authorization, receivedAt };
    this.requests.push(record);
    const step = this.steps.shift() ?? fail(400, "The script has no step left.");
    if (step.error) {
      await step.pause?.();
      sendJson(response, step.error.status, { error: { message: step.error.message } });
    } else {
      await this.stream(step, response);
    }
    record.answeredAt = performance.now();
  }

  private async stream(step: Step, response: ServerResponse): Promise<void> {
    const send = (chunk: object): boolean => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    const delta = (delta: object, finish_reason: string | null = null): boolean =>
      send({ object: "chat.completion.chunk", model: this.name, choices: [{ index: 0, delta, finish_reason }] });

    response.writeHead(200, { "content-type": "text/event-stream" });
    delta({ role: "assistant" });
    for (const piece of pieces(step.reasoning)) delta({ reasoning_content: piece });
    for (const content of pieces(step.text)) delta({ content });
    await step.pause?.();
    for (const content of pieces(step.textAfterPause)) delta({ content });
    for (const [index, { name, arguments: input }] of (step.calls ?? []).entries()) {
      const id = `call_${++this.callCount}`;
      delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
      for (const piece of pieces(typeof input === "string" ? input : JSON.stringify(input))) {
        delta({ tool_calls: [{ index, function: { arguments: piece } }] });
      }
    }
    delta({}, step.calls?.length ? "tool_calls" : "stop");
    send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 } });
    response.end("data: [DONE]\n\n");
  }
}

/** At most about 200 pieces, none of which splits a character. */
function pieces(text = ""): string[] {
  return text.match(new RegExp(`.{1,${Math.max(16, Math.ceil(text.length / 200))}}`, "gsu")) ?? [];
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
