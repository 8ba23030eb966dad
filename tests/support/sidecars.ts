import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { agentBrowser, agentBrowserAsset } from "../../scripts/lib/browser-drivers";
import { type Stall, sha256 } from "./hub";
import type { World } from "./world";

/** What starts from now on finds none on its PATH, whatever the machine has. */
export function withoutSidecars(world: World): void {
  const isClean = (folder: string): boolean =>
    ["agent-browser", "playwright-cli", "peekaboo"].every((name) => !existsSync(join(folder, name)));
  world.environment.PATH = world.environment.PATH?.split(delimiter).filter(isClean).join(delimiter);
}

type Send = (body: Buffer, response: ServerResponse) => Promise<void> | void;

/** GitHub's release of agent-browser and npm's registry, on loopback. */
export class Releases {
  readonly requests: IncomingMessage[] = [];
  /** The release's asset. With none, GitHub is down. */
  program: Buffer | undefined = Buffer.from(
    `#!/bin/sh\necho '{"success":true,"data":{"title":"Downloaded"}}'\n${"#\n".repeat(100_000)}`,
  );
  /** Set, it is published in place of the asset's own. */
  digest: string | null | undefined;
  /** The npm package, published with its own integrity. With none, the registry lacks it. */
  tarball: Buffer | undefined;
  /** Set, it sends each file in place of the usual way. */
  send: Send | undefined;
  private readonly server = createServer((request, response) => this.answer(request, response));

  /** What starts in the world from now on has no sidecar, and downloads from here. */
  static async start(world: World): Promise<Releases> {
    const releases = new Releases();
    await once(releases.server.listen(0, "127.0.0.1"), "listening");
    world.onDispose(() => releases.server.close().closeAllConnections());
    world.environment.BELAY_GITHUB_API = releases.origin;
    world.environment.npm_config_registry = `${releases.origin}/npm/`;
    withoutSidecars(world);
    return releases;
  }

  /** The next download waits half-way. */
  stall(): Stall {
    let release = (): void => {};
    const reached = new Promise<void>((arrive) => {
      this.send = (body, response) => {
        this.send = undefined;
        release = () => response.end(body.subarray(body.length >> 1));
        response.write(body.subarray(0, body.length >> 1), () => arrive());
      };
    });
    return { reached, release: () => release() };
  }

  /** Until `send` is cleared, downloads have the right length and a wrong last byte. */
  corrupt(): void {
    this.send = (body, response) =>
      void response.end(Buffer.concat([body.subarray(0, -1), Buffer.of(~(body.at(-1) ?? 0))]));
  }

  /** Until `send` is cleared, downloads never get their last ten bytes. */
  cut(): void {
    this.send = (body, response) => void response.write(body.subarray(0, -10), () => response.socket?.end());
  }

  private get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  private answer(request: IncomingMessage, response: ServerResponse): void {
    this.requests.push(request);
    const { program, tarball, origin } = this;
    const { repository, tag, npm } = agentBrowser;
    const { url } = request;
    if (program && url === `/repos/${repository}/releases/tags/${tag}`) {
      const digest = this.digest === undefined ? `sha256:${sha256(program)}` : this.digest;
      const asset = { name: agentBrowserAsset, size: program.length, digest, browser_download_url: `${origin}/asset` };
      response.end(JSON.stringify({ tag_name: tag, assets: [asset] }));
    } else if (tarball && url === `/npm/${npm.package}/${npm.version}`) {
      const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
      response.end(JSON.stringify({ version: npm.version, dist: { tarball: `${origin}/npm/package.tgz`, integrity } }));
    } else if (program && url === "/asset") this.sendFile(program, request, response);
    else if (tarball && url === "/npm/package.tgz") this.sendFile(tarball, request, response);
    else response.writeHead(url?.startsWith("/npm/") ? 404 : 503).end("{}");
  }

  private sendFile(whole: Buffer, { headers, method }: IncomingMessage, response: ServerResponse): void {
    const start = Number(headers.range?.match(/^bytes=(\d+)-$/)?.[1] ?? 0);
    const body = whole.subarray(start);
    if (start > 0) response.setHeader("content-range", `bytes ${start}-${whole.length - 1}/${whole.length}`);
    response.writeHead(start > 0 ? 206 : 200, { "content-length": body.length }).flushHeaders();
    if (this.send && method === "GET") void this.send(body, response);
    else response.end(body);
  }
}
