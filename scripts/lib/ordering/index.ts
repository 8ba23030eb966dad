/**
 * Linux maps a program's code 64 KB or more at a time. As compiled, the functions that run are scattered among those that
 * do not, so most of the program is read and mapped. Their names change with every build, so no list can be kept.
 */

import { AssertionError } from "node:assert";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { git, valgrind, virtualDesktop } from "../packages";
import { builtProgram, targetFolder } from "../paths";
import { isSetback, outputOf } from "../run";
import { setUp } from "../setup";
import { announce, Problem } from "../task";
import { Callgrind } from "./callgrind";
import { Link } from "./link";
import { inOrderOfUse } from "./order";
import { traceUses } from "./uses";

const folder = join(targetFolder, "ordered");
const work = join(folder, "work");
/** A hash of the programs and scripts that the programs beside it were made from. */
const stamp = join(folder, "made-from");
const [cli, desktop] = [builtProgram("release", "belay"), builtProgram("release", "belay-desktop")];

/** The folder of both release programs: linked again in the order of use where that can be done, else as they were built. */
export async function orderPrograms(): Promise<string> {
  const asBuilt = join(targetFolder, "release");
  if (process.platform !== "linux") return asBuilt;
  const scripts = fileURLToPath(new URL(".", import.meta.url));
  const sources = [cli, desktop, ...readdirSync(scripts).map((name) => join(scripts, name))];
  const build = sources.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256")).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === build) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });
  try {
    await linkAgain();
    writeFileSync(stamp, build);
    return folder;
  } catch (error) {
    if (!(isSetback(error) || error instanceof AssertionError)) throw error;
    console.error(`${error.message}\nThe programs stay as they were built. They do the same, in about 20 MB more.`);
    return asBuilt;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

async function linkAgain(): Promise<void> {
  const links = { belay: Link.of(cli, "belay-cli", work), "belay-desktop": Link.of(desktop, "belay-desktop", work) };
  await setUp([git, valgrind, ...virtualDesktop]);
  announce("Finding out which functions run, to link them first");
  const callgrind = new Callgrind(work);
  for (const [name, link] of Object.entries(links)) link.withSymbols(callgrind.placeOf(name));
  const uses = await traceUses(callgrind);
  for (const [name, link] of Object.entries(links)) {
    const functions = inOrderOfUse(uses.map((use) => use.get(callgrind.placeOf(name)) ?? new Set()));
    if (functions.length === 0) throw new Problem(`Callgrind saw nothing of ${name}.`);
    link.inOrder(join(folder, name), functions);
  }
  outputOf([join(folder, "belay"), "--version"]);
}
