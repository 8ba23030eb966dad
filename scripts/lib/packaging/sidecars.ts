import { cpSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { SidecarStatus } from "../../../ui/src/api/generated";
import { root } from "../paths";
import { buildEnvironment, outputOf } from "../run";
import { type Component, noticeTexts } from "./notices";

interface Pin {
  name: string;
  repository: string;
  tag: string;
}

/** A release that is one bare program brings no licence file. */
const TERMS: Record<string, Pick<Component, "license" | "authors">> = {
  "agent-browser": { license: "Apache-2.0", authors: ["Vercel Inc."] },
  peekaboo: { license: "MIT", authors: ["Peter Steinberger"] },
};

/** Copies the pinned sidecars that Belay has downloaded. One that is only on the PATH has not been verified, and stays out. */
export function copySidecars(cli: string, into: string): Component[] {
  const environment = { BELAY_SIDECARS_DIR: join(root, "sidecars", "downloads"), ...buildEnvironment };
  const found: SidecarStatus[] = JSON.parse(outputOf([cli, "sidecars", "--json"], environment));
  const pins: Pin[] = JSON.parse(readFileSync(join(root, "sidecars", "manifest.json"), "utf8")).sidecars;
  return pins.flatMap(({ name, repository, tag }) => {
    const program = found.find((one) => one.name === name && one.source === "belay")?.program;
    if (!program) return [];
    const release = join(name, tag);
    const store = program.slice(0, program.lastIndexOf(sep + release + sep));
    cpSync(join(store, release), join(into, release), { recursive: true, dereference: true });
    const source = `https://github.com/${repository}/tree/${tag}`;
    return { name, version: tag, license: "", ...TERMS[name], source, texts: noticeTexts(join(into, release)) };
  });
}
