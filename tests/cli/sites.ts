import { once } from "node:events";
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { World } from "../support";

export type Page =
  | [status: number, headers: OutgoingHttpHeaders, body?: string | Buffer]
  | ((response: ServerResponse, request: IncomingMessage) => unknown);

/** Serves the pages on loopback, by their paths. `visited` has the queries too. */
export async function publish(
  world: World,
  pages: Record<string, Page>,
): Promise<{ origin: string; visited: string[] }> {
  const visited: string[] = [];
  const server = createServer((request, response) => {
    const { url = "" } = request;
    visited.push(url);
    const page = pages[url.replace(/\?.*/, "")] ?? [404, {}, "Nothing here"];
    if (typeof page === "function") page(response, request);
    else response.writeHead(page[0], page[1]).end(page[2]);
  });
  world.onDispose(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, visited };
}
