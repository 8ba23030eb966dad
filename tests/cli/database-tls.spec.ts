import type { ConnectionSettings, TlsMode } from "../../ui/src/api/generated";
import { expect, type Server, type World } from "../support";
import { type Database, PASSWORD, test } from "../support/databases";
import { type Manner, startRelay } from "../support/databases/relay";
import { runProgram } from "../support/databases/service";
import { Client } from "./database-client";

type Outcome = "encrypted" | "plain" | "refused";
type Changes = Partial<ConnectionSettings>;

async function relayTo(world: World, database: Database, manner?: Manner) {
  const relay = await startRelay(database.settings.port ?? 0, manner);
  world.onDispose(() => void relay.close());
  return relay;
}

/** Test, as the form calls it. A refusal comes with its error. */
async function tryBelay(server: Server, workspace: string, settings: ConnectionSettings): Promise<[Outcome, string]> {
  const response = await server.post("call/db.test_connection", { workspace, settings, secret: PASSWORD });
  const body = await response.text();
  if (!response.ok) return ["refused", body];
  return [JSON.parse(body).encrypted ? "encrypted" : "plain", body];
}

async function tryPsql(settings: ConnectionSettings): Promise<Outcome> {
  const { status, stdout } = await runProgram("psql", ["--no-psqlrc", "--no-password", "--command=\\conninfo"], {
    environment: {
      PGHOST: settings.host ?? undefined,
      PGHOSTADDR: "127.0.0.1",
      PGPORT: String(settings.port),
      PGUSER: settings.user ?? undefined,
      PGDATABASE: settings.database ?? undefined,
      PGPASSWORD: PASSWORD,
      PGSSLMODE: settings.tls?.replace("_", "-"),
      PGSSLROOTCERT: settings.root_certificate ?? undefined,
      PGSSLCERT: settings.client_certificate ?? undefined,
      PGSSLKEY: settings.client_key ?? undefined,
      PGCHANNELBINDING: settings.channel_binding ? "require" : undefined,
    },
  });
  if (status !== 0) return "refused";
  return /SSL (connection|Protocol)/.test(stdout) ? "encrypted" : "plain";
}

test("each sslmode does what it does in psql", async ({ world, servers, postgres }) => {
  const { authority, stranger, client, selfSigned } = servers.site.certificates;
  const trusting = { host: "localhost", root_certificate: authority.certificate };
  const certified = { ...trusting, user: "certified", client_certificate: client.certificate, client_key: client.key };
  const [withoutTls, ownAuthority] = [
    await relayTo(world, postgres, { hideTls: "postgres" }),
    await relayTo(world, postgres, { identity: selfSigned }),
  ];
  const situations: Record<string, Changes> = {
    "no root certificate": { host: "localhost" },
    "the right authority": trusting,
    "a wrong authority": { ...trusting, root_certificate: stranger.certificate },
    "a wrong name": { ...trusting, host: "127.0.0.1" },
    "a server without TLS": { ...trusting, port: withoutTls.port },
    "a self-signed certificate as the root": {
      ...trusting,
      port: ownAuthority.port,
      root_certificate: selfSigned.certificate,
    },
    "a user who must have TLS": { user: "encrypted" },
    "a user who must not": { user: "unencrypted" },
    "a client certificate": certified,
    "a missing client certificate": { ...trusting, user: "certified" },
    "channel binding": { ...trusting, channel_binding: true },
    "channel binding without SCRAM": { ...trusting, channel_binding: true, user: "plain" },
  };
  const modes: TlsMode[] = ["disable", "allow", "prefer", "require", "verify_ca", "verify_full"];
  // Belay does not give up encryption over a certificate, nor try a refused password a second time.
  const departures: Record<string, Outcome> = {
    "prefer with a wrong authority": "encrypted",
    "allow with a client certificate": "refused",
  };
  const server = await world.serve();
  const seen = new Set<Outcome>();
  for (const [situation, changes] of Object.entries(situations)) {
    const all = modes.map((tls) => ({ ...postgres.settings, ...changes, tls }));
    const wanted = await Promise.all(all.map(tryPsql));
    for (const [index, settings] of all.entries()) {
      const [outcome, said] = await tryBelay(server, world.workspace, settings);
      const name = `${settings.tls} with ${situation}`;
      expect.soft(outcome, `${name}: ${said}`).toBe(departures[name] ?? wanted[index]);
      seen.add(outcome);
    }
  }
  expect(seen.size).toBe(3);

  const causes = {
    "a wrong authority": /authority|issuer/,
    "a wrong name": /127\.0\.0\.1/,
    "a server without TLS": /TLS/,
  };
  for (const [situation, cause] of Object.entries(causes)) {
    const [, said] = await tryBelay(server, world.workspace, {
      ...postgres.settings,
      ...situations[situation],
      tls: "verify_full",
    });
    expect.soft(JSON.parse(said).error).toMatchObject({ code: "tls_failed", message: expect.stringMatching(cause) });
  }
});

async function tryMariadb(settings: ConnectionSettings): Promise<Outcome> {
  const flags = Object.entries({
    host: settings.host,
    port: settings.port,
    user: settings.user,
    password: PASSWORD,
    "ssl-ca": settings.tls === "verify_full" ? settings.root_certificate : undefined,
    "ssl-cert": settings.client_certificate,
    "ssl-key": settings.client_key,
    "ssl-verify-server-cert": settings.tls === "verify_full" ? "1" : "0",
    ssl: settings.tls === "disable" ? "0" : "1",
  }).flatMap(([name, value]) => (value ? [`--${name}=${value}`] : []));
  const args = ["--no-defaults", "--protocol=tcp", ...flags, "--execute=SHOW STATUS LIKE 'Ssl_version'"];
  const { status, stdout } = await runProgram("mariadb", args);
  if (status !== 0) return "refused";
  return stdout.includes("TLS") ? "encrypted" : "plain";
}

test("each ssl-mode does what MySQL's manual says, and mariadb does where it has the mode", async ({
  world,
  servers,
  mariadb,
}) => {
  const { authority, stranger, client } = servers.site.certificates;
  const trusting = { host: "localhost", root_certificate: authority.certificate };
  const withoutTls = await relayTo(world, mariadb, { hideTls: "mysql" });
  const modes: TlsMode[] = ["disable", "prefer", "require", "verify_ca", "verify_full"];
  const situations: [string, Changes, string][] = [
    ["no root certificate", { host: "localhost" }, "plain encrypted encrypted refused refused"],
    ["the right authority", trusting, "plain encrypted encrypted encrypted encrypted"],
    [
      "a wrong authority",
      { ...trusting, root_certificate: stranger.certificate },
      "plain encrypted encrypted refused refused",
    ],
    ["a wrong name", { ...trusting, host: "127.0.0.1" }, "plain encrypted encrypted encrypted refused"],
    ["a server without TLS", { ...trusting, port: withoutTls.port }, "plain plain refused refused refused"],
    ["a user who must have TLS", { ...trusting, user: "encrypted" }, "refused encrypted encrypted encrypted encrypted"],
    [
      "a client certificate",
      { ...trusting, user: "certified", client_certificate: client.certificate, client_key: client.key },
      "refused encrypted encrypted encrypted encrypted",
    ],
    ["a missing client certificate", { ...trusting, user: "certified" }, "refused refused refused refused refused"],
  ];
  // Later versions also take a password for proof of the server, and trust loopback.
  const isComparable = /Distrib 10\./.test((await runProgram("mariadb", ["--version"])).stdout);
  const server = await world.serve();
  for (const [situation, changes, outcomes] of situations) {
    for (const [index, tls] of modes.entries()) {
      const [settings, wanted] = [{ ...mariadb.settings, ...changes, tls }, outcomes.split(" ")[index]];
      const [outcome, said] = await tryBelay(server, world.workspace, settings);
      expect.soft(outcome, `${tls} with ${situation}: ${said}`).toBe(wanted);
      if (!isComparable || tls === "require" || tls === "verify_ca") continue;
      expect.soft(await tryMariadb(settings), `mariadb itself, ${tls} with ${situation}`).toBe(wanted);
    }
  }
});

test("other drivers' words for TLS demand it, and an unused parameter is named", async ({ world, mariadb }) => {
  const url = new URL(mariadb.url);
  url.port = String((await relayTo(world, mariadb, { hideTls: "mysql" })).port);
  const attempt = (search: string) => world.cli("db", "query", Object.assign(url, { search }).href, "SELECT 1");
  for (const name of ["useSSL", "requireSSL", "verifyServerCertificate", "tls"]) {
    expect
      .soft(await attempt(`${name}=true`), name)
      .toMatchObject({ status: 1, stderr: expect.stringContaining("TLS") });
  }
  expect(await attempt("charset=utf8")).toMatchObject({ status: 0, stderr: expect.stringContaining("charset") });
});

test("Neon's kind verifies the server and names it by SNI, also to cancel", async ({ world, servers, postgres }) => {
  const { authority, server: identity } = servers.site.certificates;
  const proxy = await relayTo(world, postgres, { identity });
  const neon = { kind: "neon", host: "localhost", port: proxy.port, tls: undefined } as const;
  const client = await Client.open(world, postgres, { ...neon, root_certificate: authority.certificate });
  const running = client.run("SELECT pg_sleep(600)", { ticket: "slow" });
  // The name alone is also in the question that Belay first asks the catalog about it.
  await expect.poll(async () => (await postgres.running()).join(), { intervals: [30] }).toContain("pg_sleep(");
  expect(proxy.names).toEqual(["localhost"]);
  await client.server.call("db.cancel", { ticket: "slow" });
  expect((await running).results[0]?.error?.code).toBe("cancelled");
  expect(proxy.names).toEqual(["localhost", "localhost"]);

  const attempt = async (changes: Changes) =>
    (await tryBelay(client.server, world.workspace, { ...postgres.settings, ...neon, ...changes }))[0];
  expect(await attempt({}), "an authority that the system does not know").toBe("refused");
  proxy.names.length = 0;
  expect([await attempt({ tls: "require" }), proxy.names]).toEqual(["encrypted", ["localhost"]]);
  const { port } = await relayTo(world, postgres, { hideTls: "postgres" });
  expect([await attempt({ kind: "supabase" }), await attempt({ kind: "supabase", port })]).toEqual([
    "encrypted",
    "refused",
  ]);
});

test("a connection that fell silent while idle is opened again", async ({ world, postgres, mariadb }) => {
  const reopen = async (database: Database, name: string) => {
    const relay = await relayTo(world, database);
    const client = await Client.open(world, database, { name, port: relay.port });
    await client.rows("SELECT 1");
    relay.fallSilent();
    expect(await client.run("SELECT 2")).toMatchObject({ reconnected: true, results: [{ rows: [["2"]] }] });
  };
  await Promise.all([reopen(postgres, "one"), reopen(mariadb, "other")]);
});
