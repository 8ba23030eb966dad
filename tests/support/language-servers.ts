import { once } from "node:events";
import { appendFileSync, existsSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { pathToFileURL } from "node:url";
import {
  AbstractMessageWriter,
  type CancellationToken,
  createMessageConnection,
  ErrorCodes,
  type Message,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
} from "vscode-jsonrpc/node";
import type { Diagnostic, Position, Range } from "vscode-languageserver-types";
import { languageServerPrograms } from "../../scripts/lib/language-servers";
import { root } from "./paths";
import type { World } from "./world";

/** Puts Pyright and typescript-language-server on the world's PATH, beside the system's clangd. */
export function useRealServers(world: World): void {
  if (!existsSync(languageServerPrograms)) throw new Error("Run `npm ci` in tests/language-servers.");
  world.environment.PATH = [languageServerPrograms, dirname(process.execPath), world.environment.PATH].join(delimiter);
}

/** Adds to config.toml. Call it before Belay starts. */
export function defineServer(world: World, id: string, keys: Record<string, unknown>): void {
  const lines = Object.entries(keys).map(([key, value]) => `${key} = ${toml(value)}\n`);
  appendFileSync(join(world.belayHome, "config.toml"), `\n[servers.${id}]\n${lines.join("")}`);
}

export function toml(value: unknown): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)} = ${toml(inner)}`);
  return `{ ${pairs.join(", ")} }`;
}

/** These servers count as not installed, whatever the machine has. */
export function withoutServers(world: World, ...ids: string[]): void {
  for (const id of ids) defineServer(world, id, { command: [`no-${id}-server`] });
}

export const uriOf = (world: World, path: string): string => pathToFileURL(world.path(path)).href;

/** Where `part` first is in `text`, or with `occurrence` 2 its second place, and so on. */
export function rangeOf(text: string, part: string, occurrence = 1): Range {
  let offset = -1;
  for (let count = 0; count < occurrence; count++) {
    offset = text.indexOf(part, offset + 1);
    if (offset < 0) throw new Error(`${JSON.stringify(part)} is not in the text ${occurrence} times.`);
  }
  const at = (end: number): Position => {
    const lines = text.slice(0, end).split("\n");
    return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
  };
  return { start: at(offset), end: at(offset + part.length) };
}

export interface OpenDocument {
  uri: string;
  languageId: string;
  version: number;
  text: string;
}

export interface StandInScript {
  /** Added to those of a server that takes whole texts and offers hover. */
  capabilities?: object;
  /** Answers by method. They replace the usual ones, those to `initialize` and `hover` too. */
  requests?: Record<string, (parameters: never, run: ServerRun, token: CancellationToken) => unknown>;
  /** Called for each new text. The default reports every "BAD" as an error and every "ODD" as a warning. */
  onText?(document: OpenDocument, run: ServerRun): unknown;
  /** Called before the process has read or written anything. */
  onStart?(run: ServerRun): unknown;
  /** It ignores `exit`, SIGTERM and the end of its input. */
  stubborn?: boolean;
}

/** An answer that does not come. */
export const never = (): Promise<never> => new Promise(() => {});

/** Each "BAD" as an error and each "ODD" as a warning, with its word in the message. */
export function findFaults(text: string): Diagnostic[] {
  return text.split("\n").flatMap((content, line) =>
    [...content.matchAll(/(BAD|ODD)\w*/g)].map(({ 0: word, 1: kind, index }) => ({
      range: { start: { line, character: index }, end: { line, character: index + word.length } },
      severity: kind === "BAD" ? 1 : 2,
      message: `${word} is not allowed`,
      source: "stand-in",
    })),
  );
}

/** A language server that the test scripts. By default it is "toy", for `*.toy` files. */
export class ServerStandIn {
  /** One for each process that Belay started, oldest first. */
  readonly runs: ServerRun[] = [];

  private constructor(
    readonly command: string[],
    /** It may be changed at any time. */
    public script: StandInScript,
  ) {}

  /** `keys` go into its table in config.toml. With a built-in `id`, it takes that server's place. */
  static async define(
    world: World,
    script: StandInScript = {},
    { id = "toy", ...keys }: { id?: string; [key: string]: unknown } = {},
  ): Promise<ServerStandIn> {
    const listener = createServer({ noDelay: true }).listen(0, "127.0.0.1");
    await once(listener, "listening");
    const port = String((listener.address() as AddressInfo).port);
    const command = [process.execPath, join(root, "tests", "support", "language-server.mjs"), port];
    const standIn = new ServerStandIn(command, script);
    listener.on("connection", (socket) => {
      world.onDispose(() => socket.destroy());
      socket.on("error", () => {});
      // The process says who it is, and then nothing until it is told to listen.
      socket.once("data", (line) => {
        const { pid, folder } = JSON.parse(String(line));
        const run = new ServerRun(pid, folder, socket, standIn);
        standIn.runs.push(run);
        void run.begin();
      });
    });
    world.onDispose(() => listener.close());
    defineServer(world, id, { command, ...(id === "toy" && { patterns: ["*.toy"], language_id: "toy" }), ...keys });
    return standIn;
  }

  get running(): ServerRun[] {
    return this.runs.filter((run) => run.isAlive);
  }

  get latest(): ServerRun {
    const run = this.runs.at(-1);
    if (!run) throw new Error("The server has not been started.");
    return run;
  }
}

/** One process of a stand-in. */
export class ServerRun {
  /** The open ones, by URI. */
  readonly documents = new Map<string, OpenDocument>();
  readonly received: { method: string; parameters: unknown }[] = [];
  /** For sending requests and notifications to Belay. */
  readonly connection: MessageConnection;

  constructor(
    readonly pid: number,
    /** Its working folder. */
    readonly folder: string,
    private readonly socket: Socket,
    private readonly standIn: ServerStandIn,
  ) {
    const input = socket.pipe(new PassThrough());
    this.connection = createMessageConnection(new StreamMessageReader(input), new Writer((text) => this.print(text)));
    this.connection.onRequest((method, parameters, token) => this.answer(method, parameters, token));
    this.connection.onNotification((method, parameters) => this.take(method, parameters));
    socket.once("close", () => this.connection.dispose());
  }

  async begin(): Promise<void> {
    this.connection.listen();
    await this.standIn.script.onStart?.(this);
    this.order({ listen: true, stubborn: this.standIn.script.stubborn });
  }

  get isAlive(): boolean {
    return !this.socket.closed;
  }

  /** The parameters of each message of a method so far. */
  got<Parameters = unknown>(method: string): Parameters[] {
    return this.received.filter((one) => one.method === method).map(({ parameters }) => parameters as Parameters);
  }

  /** The text that it holds of the file whose path ends so. */
  text(path: string): string | undefined {
    return [...this.documents.values()].find(({ uri }) => decodeURIComponent(uri).endsWith(`/${path}`))?.text;
  }

  publish({ uri, version }: { uri: string; version?: number }, diagnostics: Diagnostic[]): void {
    if (this.isAlive) void this.connection.sendNotification(PUBLISH, { uri, version, diagnostics });
  }

  print(stdout: string): void {
    this.order({ stdout });
  }

  complain(stderr: string): void {
    this.order({ stderr });
  }

  exit(status: number): void {
    this.order({ exit: status });
  }

  private order(order: object): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(order)}\n`);
  }

  private answer(method: string, parameters: unknown, token: CancellationToken): unknown {
    this.received.push({ method, parameters });
    const { requests, capabilities, stubborn } = this.standIn.script;
    if (requests?.[method]) return requests[method](parameters as never, this, token);
    if (method === "initialize") {
      const textDocumentSync = { openClose: true, change: 1, save: {} };
      return { capabilities: { textDocumentSync, hoverProvider: true, ...capabilities } };
    }
    if (method === "shutdown") return stubborn ? never() : null;
    if (method === "textDocument/hover") {
      const { textDocument, position } = parameters as { textDocument: OpenDocument; position: Position };
      const line = this.documents.get(textDocument.uri)?.text.split("\n")[position.line] ?? "";
      return { contents: { kind: "markdown", value: `At: ${line.slice(position.character)}` } };
    }
    return new ResponseError(ErrorCodes.MethodNotFound, `${method} is unknown`);
  }

  private take(method: string, parameters: unknown): void {
    this.received.push({ method, parameters });
    const { onText, stubborn } = this.standIn.script;
    if (method === "exit" && !stubborn) this.exit(0);
    if (!/^textDocument\/did(Open|Change|Close)$/.test(method)) return;

    const { textDocument, contentChanges } = parameters as {
      textDocument: OpenDocument;
      contentChanges?: { text: string }[];
    };
    if (method === "textDocument/didClose") return void this.documents.delete(textDocument.uri);
    const document = { ...this.documents.get(textDocument.uri), ...textDocument, ...contentChanges?.at(-1) };
    this.documents.set(document.uri, document);
    if (onText) onText(document, this);
    else this.publish(document, findFaults(document.text));
  }
}

const PUBLISH = "textDocument/publishDiagnostics";

class Writer extends AbstractMessageWriter {
  constructor(private readonly print: (text: string) => void) {
    super();
  }

  async write(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    this.print(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  end(): void {}
}
