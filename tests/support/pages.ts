import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { World } from "./world";

/** A page's body, or that with its headers. */
export type Pages = Record<string, string | { body: string; headers: Record<string, string> }>;

export interface DevServer {
  origin: string;
  port: number;
  /** The address of each request so far, from its path on. */
  requests: string[];
  stop(): void;
}

/** Serves pages by their paths, as they are at each request. It ends with the world. */
export async function servePages(world: World, pages: Pages): Promise<DevServer> {
  const requests: string[] = [];
  const server = createServer(({ url = "/" }, response) => {
    requests.push(url);
    const page = pages[url.replace(/\?.*/, "")];
    const { body = "", headers = {} } = typeof page === "object" ? page : { body: page };
    response.writeHead(page ? 200 : 404, { "content-type": "text/html", "cache-control": "no-store", ...headers });
    response.end(`<!doctype html>${body}`);
  });
  const stop = (): void => server.close().closeAllConnections();
  world.onDispose(stop);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { origin: `http://127.0.0.1:${port}`, port, requests, stop };
}
