import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Environment } from "./environment";
import { cacheFolder, findOnPath } from "./paths";
import { buildEnvironment, type Command, runStep } from "./run";
import { announce, Problem } from "./task";

const VERSION = "1.96.0";
const prefix = join(cacheFolder, "rust");
/** Written last, so that an interrupted install counts as none. */
const finished = join(prefix, "installed");

/** Gives an environment whose `cargo` has the targets' standard libraries: the user's own, or conda-forge's. */
export async function installCrossToolchain(targets: string[]): Promise<Environment> {
  const missing = targets.filter((target) => !hasStandardLibrary(target));
  if (missing.length === 0) return buildEnvironment;
  if (findOnPath("micromamba")) {
    await installFromConda(targets);
    return { ...buildEnvironment, PATH: [join(prefix, "bin"), buildEnvironment.PATH].join(delimiter) };
  }
  const failure = `Rust has no standard library for ${missing.join(" or ")}. Install that with rustup, or install micromamba.`;
  if (!findOnPath("rustup")) throw new Problem(failure);
  announce(`Installing ${missing.join(" and ")}`);
  await runStep(["rustup", "target", "add", ...missing], failure);
  return buildEnvironment;
}

function hasStandardLibrary(target: string): boolean {
  const asked = spawnSync("rustc", ["--print", "target-libdir", "--target", target], { encoding: "utf8" });
  return asked.status === 0 && existsSync(asked.stdout.trim());
}

async function installFromConda(targets: string[]): Promise<void> {
  const libraries = targets.map((target) => `rust-std-${target}=${VERSION}`);
  if (existsSync(finished) && readFileSync(finished, "utf8") === libraries.join("\n")) return;
  announce(`Installing Rust ${VERSION} for other platforms in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const source = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  const commands: Command[] = [
    ["micromamba", "create", ...source, `rust=${VERSION}`],
    // The Windows library claims to need Windows, which a type check does not.
    ["micromamba", "install", ...source, "--no-deps", ...libraries],
  ];
  for (const command of commands) await runStep(command, "That Rust could not be installed: see the error above.");
  writeFileSync(finished, libraries.join("\n"));
}
