import { mkdirSync, writeFileSync } from "node:fs";
import { type IncomingHttpHeaders, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, type Server, test } from "../support";

interface Reply {
  status?: number;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Unlike `fetch`, this sends the path and the Host header exactly as given. */
function send(server: Server, path: string, headers: Record<string, string> = {}, body?: object): Promise<Reply> {
  const { hostname, port } = new URL(server.url);
  return new Promise((resolve, reject) => {
    request({ hostname, port, path, headers, method: body ? "POST" : "GET", agent: false })
      .on("response", async (reply) =>
        resolve({ status: reply.statusCode, headers: reply.headers, body: await text(reply) }),
      )
      .on("upgrade", (reply, socket) => {
        socket.destroy();
        resolve({ status: reply.statusCode, headers: reply.headers, body: "" });
      })
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}

function bearer(token: string) {
  return { authorization: `Bearer ${token}` };
}

function save(server: Server, workspace: string, headers: Record<string, string>) {
  const parameters = { workspace, path: "a.txt", text: "saved\n" };
  return send(server, "/v1/call/files.save", { "content-type": "application/json", ...headers }, parameters);
}

function upgrade(server: Server, token: string | null, headers: Record<string, string> = {}) {
  return send(server, "/v1/socket", {
    connection: "Upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": Buffer.alloc(16).toString("base64"),
    "sec-websocket-protocol": token === null ? "belay" : `belay, token.${token}`,
    ...headers,
  });
}

function wrongTokens({ token }: Server) {
  return ["", token.slice(0, -1), `${token}0`, token.slice(0, -1) + (token.endsWith("0") ? "1" : "0")];
}

test("the link is on loopback, with a token of this launch in its fragment", async ({ world }) => {
  const [first, second] = [await world.serve(), await world.serve()];
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(first.link).toBe(`${first.url}/#token=${first.token}`);
  expect(first.token.length).toBeGreaterThanOrEqual(32);
  expect((await save(second, world.workspace, bearer(first.token))).status).toBe(401);
});

test("a call needs the token", async ({ world }) => {
  world.write({ "a.txt": "before\n" });
  const server = await world.serve();
  const refused: Record<string, string>[] = [
    {},
    { cookie: `token=${server.token}` },
    ...wrongTokens(server).map(bearer),
  ];
  for (const headers of refused) {
    expect((await save(server, world.workspace, headers)).status, JSON.stringify(headers)).toBe(401);
  }
  expect(world.read("a.txt")).toBe("before\n");

  expect((await save(server, world.workspace, bearer(server.token))).status).toBe(200);
  expect(world.read("a.txt")).toBe("saved\n");
});

test("the WebSocket needs the token, and does not send it back", async ({ world }) => {
  const server = await world.serve();
  for (const token of [null, ...wrongTokens(server)]) {
    expect((await upgrade(server, token)).status, `with the token ${token}`).toBe(401);
  }
  const accepted = await upgrade(server, server.token, { origin: server.url });
  expect(accepted.status).toBe(101);
  expect(accepted.headers["sec-websocket-protocol"]).toBe("belay");
});

test("a foreign Host or Origin is refused, even with the token", async ({ world }) => {
  world.write({ "a.txt": "before\n" });
  const server = await world.serve();
  const port = Number(new URL(server.url).port);
  const foreign: Record<string, string>[] = [
    { host: `elsewhere.invalid:${port}` },
    { host: `localhost.elsewhere.invalid:${port}` },
    { host: `elsewhere.invalid:${port}`, origin: `http://elsewhere.invalid:${port}` },
    { origin: "http://elsewhere.invalid" },
    { origin: `http://127.0.0.1:${port - 1}` },
    { origin: "null" },
  ];
  for (const headers of foreign) {
    const call = await save(server, world.workspace, { ...bearer(server.token), ...headers });
    const socket = await upgrade(server, server.token, headers);
    const page = await send(server, "/", headers);
    expect([call.status, socket.status, page.status], JSON.stringify(headers)).toEqual([403, 403, 403]);
    expect(call.headers["access-control-allow-origin"]).toBeUndefined();
  }
  expect(world.read("a.txt")).toBe("before\n");
});

test("a port forwarded over SSH works", async ({ world }) => {
  world.write({ "a.txt": "before\n" });
  const server = await world.serve();
  const host = `localhost:${Number(new URL(server.url).port) - 1}`;
  expect(
    (await save(server, world.workspace, { ...bearer(server.token), host, origin: `http://${host}` })).status,
  ).toBe(200);
  expect((await upgrade(server, server.token, { host, origin: `http://${host}` })).status).toBe(101);
});

test("the page has a strict content security policy, and holds no token", async ({ world }) => {
  const server = await world.serve();
  const { status, headers, body } = await send(server, "/");
  expect(status).toBe(200);
  const directives = String(headers["content-security-policy"]).split(/;\s*/);
  expect(directives).toContain("default-src 'self'");
  // Only the Browser panel's frame may load from elsewhere.
  const loose = directives.filter((one) => !one.startsWith("style-src") && /unsafe|\*|https?:/.test(one));
  expect(loose).toEqual(["frame-src http: https:"]);
  expect(JSON.stringify(headers) + body).not.toContain(server.token);
});

test("no file outside the UI's folder is served", async ({ world }) => {
  const ui = join(world.folder, "ui");
  const outside = join(world.folder, "outside.txt");
  mkdirSync(join(ui, "assets"), { recursive: true });
  writeFileSync(join(ui, "index.html"), "the page");
  writeFileSync(join(ui, "assets", "inside.txt"), "an asset");
  writeFileSync(outside, "private");
  world.write({ "a.txt": "private" });
  world.environment.BELAY_UI_DIR = ui;
  const server = await world.serve();

  expect((await send(server, "/assets/inside.txt")).body).toBe("an asset");
  for (const path of [
    "/a.txt",
    "/../outside.txt",
    "/assets/../../outside.txt",
    "/%2e%2e/outside.txt",
    "/..%2foutside.txt",
    "/..%5coutside.txt",
    `/${encodeURI(outside)}`,
    `/${encodeURIComponent(outside)}`,
  ]) {
    expect((await send(server, path, bearer(server.token))).body, path).not.toContain("private");
  }
});
