import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Methods, RecordHit, Step, WireError } from "../../ui/src/api/generated";
import { call, expect, type Server, say, type World } from "../support";
import { querySqlite } from "../support/databases/sqlite";
import { cliProgram } from "../support/paths";

/** A session as the Trajectory panel reads it. */
export class Trajectory {
  constructor(
    readonly server: Server,
    readonly session: string,
  ) {}

  async steps(): Promise<Step[]> {
    return (await this.server.call("trajectory.steps", { session: this.session })).steps;
  }

  /** The id of the first step whose subject holds the text. */
  async find(subject: string, index = 0): Promise<string> {
    const steps = await this.steps();
    const found = steps.filter((step) => step.subject.includes(subject))[index];
    if (!found) throw new Error(`No step is "${subject}" among:\n${steps.map((step) => step.subject).join("\n")}`);
    return found.id;
  }

  /** A file's text at a step, or null where there was no file. */
  async text(step: string, path: string): Promise<string | null> {
    return (await this.server.call("trajectory.file", { session: this.session, step, path })).diff.new.text;
  }
}

/** The error of a call that has to fail. */
export async function failure<Name extends keyof Methods>(
  server: Server,
  method: Name,
  parameters: Methods[Name]["parameters"],
): Promise<WireError> {
  const response = await server.post(`call/${method}`, parameters);
  const body = await response.text();
  expect(response.ok, `${method} did not fail: ${body.slice(0, 500)}`).toBe(false);
  return JSON.parse(body).error;
}

export async function search(world: World, text: string, ...options: string[]): Promise<RecordHit[]> {
  const { status, stdout, stderr } = await world.cli("search", "--json", ...options, "--", text);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** A round in which the user types a value for `TOKEN` in `.env`, which is masked from then on. */
export async function typeSecret(world: World, value: string): Promise<void> {
  world.model.script(call("write_env_file", { path: ".env", keys: ["TOKEN"] }), say("Done."));
  await world.run(cliProgram(), ["run", "Set it", "--approvals", "ask"], `${value}\n`);
  expect(world.read(".env")).toContain(value);
}

/** Moves all that a database's log holds into its main file, whose path it gives. */
export async function checkpoint(world: World, name: string): Promise<string> {
  const path = join(world.belayHome, name);
  await querySqlite(path, "PRAGMA wal_checkpoint(TRUNCATE);");
  return path;
}

const entriesOf = (folder: string): string[] => readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();

export const filesOf = (folder: string): string[] =>
  entriesOf(folder).filter((path) => lstatSync(join(folder, path)).isFile());

export type Snapshot = Record<string, string>;

export const snapshot = (folder: string): Snapshot =>
  Object.fromEntries(filesOf(folder).map((path) => [path, readFileSync(join(folder, path), "utf8")]));

/** It changes with any write below the folder, also one that was taken back. */
export function stamps(folder: string): string[] {
  return [".", ...entriesOf(folder)].map((path) => {
    const { ino, mtimeNs, ctimeNs } = lstatSync(join(folder, path), { bigint: true });
    return `${path} ${ino} ${mtimeNs} ${ctimeNs}`;
  });
}
