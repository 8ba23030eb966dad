import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { obstacleTo, type Product } from "../../scripts/lib/database-programs";
import { announce } from "../../scripts/lib/task";
import type { Dialect } from "../../ui/src/api/generated";
import type { Database } from "../support/databases/database";
import { PHRASES } from "../support/databases/dialects";
import { Servers } from "../support/databases/servers";
import { outputOf, runProgram } from "../support/databases/service";
import { createSqlite } from "../support/databases/sqlite";
import { cliProgram } from "../support/paths";
import type { World } from "../support/world";
import { counted, type Figure } from "./figures";
import { type Amounts, repeat, settle, timed } from "./measure";

const SMALL = 1000;
const PAGE = 500;
/** How far apart two figures may be that should be the same. */
const SAME = { atMost: 1.2 };

interface Subject {
  name: string;
  world: World;
  database: Database;
  /** The rows of the tables `medium` and `large`. */
  medium: number;
  large: number;
}

export async function database(world: World, { rows }: Amounts): Promise<Figure[]> {
  const servers = new Servers();
  const makers: [name: "SQLite" | Product, create: () => Promise<Database>][] = [
    ["SQLite", () => createSqlite(world.path("../bench.db"))],
    ["PostgreSQL", async () => (await servers.postgres()).create()],
    ["MariaDB", async () => (await servers.mariadb()).create()],
  ];
  const figures: Figure[] = [];
  try {
    for (const [name, create] of makers) {
      const obstacle = name === "SQLite" ? undefined : obstacleTo(name);
      announce(obstacle ?? `Filling ${name} with ${counted(rows)} rows`);
      if (obstacle) continue;
      const subject = { name, world, database: await create(), medium: Math.ceil(rows / 10), large: rows };
      await fill(subject);
      figures.push(...(await firstPage(subject)), ...(await memory(subject)), ...(await exporting(subject)));
    }
  } finally {
    await servers.stop();
    rmSync(world.path("../bench.db"), { force: true });
  }
  return figures;
}

const NUMBERED: Record<Dialect, string> = {
  sqlite: "'customer-' || n",
  postgres: "'customer-' || n",
  mysql: "concat('customer-', n)",
};

async function fill({ database, medium, large }: Subject): Promise<void> {
  for (const [table, rows] of Object.entries({ small: SMALL, medium, large })) {
    await database.query(`
      CREATE TABLE ${table} (id integer PRIMARY KEY, name text, price decimal(10, 2), placed timestamp NULL, note text);
      INSERT INTO ${table} SELECT n, ${NUMBERED[database.dialect]}, n % 1000 + 0.25, '2024-03-10 02:30:00',
        CASE WHEN n % 3 = 0 THEN 'Ring twice, then wait' END FROM ${PHRASES[database.dialect].series(rows)};
      ${database.dialect === "postgres" ? `VACUUM ANALYZE ${table};` : ""}`);
  }
  await settle();
}

/** The two tables take turns, so that they meet the same noise. */
async function firstPage({ name, world, database, large }: Subject): Promise<Figure[]> {
  const server = await world.serve();
  const { workspace } = world;
  const { settings, secret, schema } = database;
  const { id: connection } = await server.call("db.save_connection", { workspace, settings, secret });
  const ways: Record<string, (table: string) => Promise<unknown[] | undefined>> = {
    "the first page": async (table) =>
      (await server.call("db.page", { connection, table: { schema, name: table } })).rows,
    "an unbounded `SELECT` in the editor": async (table) =>
      (await server.call("db.run", { workspace, connection, console: "bench", sql: `SELECT * FROM ${table}` }))
        .results[0]?.rows,
  };
  const figures: Figure[] = [];
  for (const [work, read] of Object.entries(ways)) {
    const time = async (table: string): Promise<number> => {
      const start = performance.now();
      assert.equal((await read(table))?.length, PAGE);
      return performance.now() - start;
    };
    const pairs = (await repeat(34, async () => [await time("large"), await time("small")] as const)).slice(3);
    figures.push({
      work: `${name}: ${work} of ${counted(large)} rows`,
      samples: pairs.map(([one]) => one),
      unit: "ms",
      against: { name: `${counted(SMALL)} rows`, samples: pairs.map(([, other]) => other) },
      target: work === "the first page" ? SAME : undefined,
    });
  }
  await server.call("db.remove_connection", { connection });
  await server.stop();
  return figures;
}

/** The peak of each process in a tree, in megabytes. */
function notePeaks(pid: string, peaks: Map<string, number>): void {
  try {
    const peak = readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1];
    if (peak) peaks.set(pid, (Number(peak) * 1024) / 1e6);
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const children = readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [];
      for (const child of children) notePeaks(child, peaks);
    }
  } catch {
    // It has just ended, or this is not Linux.
  }
}

async function memory({ name, world, database, medium, large }: Subject): Promise<Figure[]> {
  async function peak(table: string, rows: number, flags: string[]): Promise<number[]> {
    const child = world.spawn(cliProgram(), ["db", "query", database.url, `SELECT * FROM ${table}`, ...flags]);
    const peaks = new Map<string, number>();
    const timer = setInterval(() => notePeaks(String(child.pid), peaks), 20);
    let lines = 0;
    child.stdout.on("data", (chunk: Buffer) => {
      for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, end + 1)) lines++;
    });
    const [errors, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    clearInterval(timer);
    assert.equal(status, 0, errors);
    assert(lines > rows && lines < rows + 10, `${lines} lines for ${rows} rows`);
    return peaks.size > 0 ? [[...peaks.values()].reduce((sum, one) => sum + one)] : [];
  }
  const figures: Figure[] = [];
  for (const [format, flags] of Object.entries({ "a table": [], CSV: ["--csv"] })) {
    figures.push({
      work: `${name}: peak memory, printing ${counted(large)} rows as ${format}`,
      samples: await peak("large", large, flags),
      unit: "MB",
      against: { name: `${counted(medium)} rows`, samples: await peak("medium", medium, flags) },
      target: SAME,
    });
  }
  return figures;
}

async function exporting({ name, world, database, medium }: Subject): Promise<Figure[]> {
  const sql = "SELECT * FROM medium ORDER BY id";
  const [ours, theirs] = [world.path("../ours.csv"), world.path("../theirs.csv")];
  const psql = ["psql", "--no-psqlrc", database.url];
  const peers: Record<Dialect, Record<string, string[]>> = {
    sqlite: { "`sqlite3 -csv`": ["sqlite3", "-csv", "-header", "-cmd", `.output '${theirs}'`, database.url, sql] },
    postgres: {
      "`psql --csv`": [...psql, "--csv", `--output=${theirs}`, `--command=${sql}`],
      "`psql`'s `\\copy`": [...psql, `--command=\\copy (${sql}) TO '${theirs}' CSV HEADER`],
    },
    mysql: {},
  };
  // They differ in which fields they quote without need, and in how a line ends.
  const take = (path: string): string => {
    const content = readFileSync(path, "utf8").replace(/["\r]/g, "");
    rmSync(path);
    return content;
  };
  const figures: Figure[] = [];
  for (const [peer, [program = "", ...args]] of Object.entries(peers[database.dialect])) {
    const pairs = await repeat(5, async () => {
      const { ms } = await timed(world, cliProgram(), "db", "query", database.url, sql, "--csv", "--output", ours);
      const start = performance.now();
      await outputOf(runProgram(program, args));
      const against = performance.now() - start;
      const content = take(ours);
      assert(content === take(theirs) && content.includes(`\n${medium},`), `the export differs from that of ${peer}`);
      return [ms, against] as const;
    });
    figures.push({
      work: `${name}: exporting ${counted(medium)} rows as CSV`,
      samples: pairs.map(([one]) => one),
      unit: "ms",
      against: { name: peer, samples: pairs.map(([, other]) => other) },
      target: { atMost: 1.5 },
    });
  }
  return figures;
}
