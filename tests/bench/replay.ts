import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Step } from "../support/model";
import { chat } from "../support/protocols/chat";
import type { Asked, Reply } from "../support/protocols/protocol";

export interface Replayed {
  /** When the first bytes of the first request came, by `performance.now()`. */
  firstAt: number;
  /** For each step, from its reply to the first bytes of the next request. */
  gaps: number[];
  /** Of each request, in bytes. */
  sizes: number[];
  /** The body of the last request. */
  last: string;
}

interface Options {
  /** How long the model takes before each reply. */
  thinkingMs?: number;
  /** Sees each request before it is answered, which is outside every gap. */
  onRequest?(body: string): void;
}

/**
 * Serves the streams while `use` runs, and parses no request. The scripted model parses and checks each,
 * which slows its own answers as a conversation grows, by more than a quick step takes.
 */
export async function replay(
  streams: string[],
  use: (url: string) => Promise<unknown>,
  { thinkingMs = 0, onRequest }: Options = {},
): Promise<Replayed> {
  const gaps: number[] = [];
  const sizes: number[] = [];
  let chunks: Buffer[] = [];
  let firstAt: number | undefined;
  let answeredAt: number | undefined;
  const server = createServer({ noDelay: true }, (request, response) => {
    if (request.method !== "POST") return void response.writeHead(404).end();
    firstAt ??= performance.now();
    if (answeredAt) gaps.push(performance.now() - answeredAt);
    chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      const stream = streams[sizes.length];
      sizes.push(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
      onRequest?.(Buffer.concat(chunks).toString());
      const answer = (): void => {
        answeredAt = performance.now();
        response.writeHead(stream ? 200 : 400, { "content-type": "text/event-stream" }).end(stream);
      };
      if (thinkingMs > 0) setTimeout(answer, thinkingMs);
      else answer();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
  } finally {
    server.close().closeAllConnections();
  }
  return { firstAt: firstAt ?? Number.NaN, gaps, sizes, last: Buffer.concat(chunks).toString() };
}

export const PLAIN: Asked = { headers: {}, service: "plain", sign: () => "" };

export function replyOf(step: Step, number: number): Reply {
  const calls = (step.calls ?? []).map(({ name, arguments: input }, index) => ({
    id: `call_${number}_${index}`,
    name,
    arguments: JSON.stringify(input),
  }));
  return { ...step, calls, usage: null, number };
}

export function chatStream(step: Step, number: number): string {
  return [...chat.stream(replyOf(step, number), { model: "replay", messages: [] }, PLAIN)].join("");
}
