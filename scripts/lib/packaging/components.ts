import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { build } from "vite";
import { root } from "../paths";
import { outputOf } from "../run";
import { type Component, noticeTexts } from "./notices";

interface Crate {
  name: string;
  version: string;
  license: string | null;
  authors: string[];
  /** Null for Belay's own. */
  source: string | null;
  manifest_path: string;
}

/** What is linked into the programs for this target. Build scripts and macros leave nothing there. */
export function linkedCrates(target: string): Component[] {
  const linked = ["--edges", "normal,no-proc-macro", "--prefix", "none", "--format", "{p}"];
  const tree = outputOf(["cargo", "tree", "--workspace", "--locked", "--target", target, ...linked]);
  const titles = new Set(tree.split("\n").map((line) => line.trim().split(" ", 2).join(" ")));
  const metadata = outputOf(["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target]);
  const crates: Crate[] = JSON.parse(metadata).packages;
  const standardLibrary = {
    name: "Rust's standard library",
    version: outputOf(["rustc", "--version"]).split(" ")[1] ?? "",
    license: "MIT OR Apache-2.0",
    source: "https://github.com/rust-lang/rust",
    texts: [],
  };
  return crates
    .filter(({ name, version, source }) => source !== null && titles.has(`${name} v${version}`))
    .map(
      ({ name, version, license, authors, manifest_path }): Component => ({
        name,
        version,
        license: license ?? "",
        authors,
        source: `https://crates.io/crates/${name}/${version}`,
        texts: noticeTexts(dirname(manifest_path)),
      }),
    )
    .concat(standardLibrary);
}

/** The packages whose code, styles or fonts are in the built UI. It is built once more for this, in memory. */
export async function bundledPackages(): Promise<Component[]> {
  const ui = join(root, "ui");
  const built = await build({ root: ui, logLevel: "error", build: { write: false, minify: false } });
  const files = [built]
    .flat()
    .flatMap((result) => ("output" in result ? result.output : []))
    .flatMap((file) => (file.type === "chunk" ? file.moduleIds : file.originalFileNames));
  const folders = files.flatMap((file) => packageFolderOf(file.replaceAll("\\", "/")) ?? []);
  return [...new Set(folders.map((folder) => resolve(ui, folder)))].map((folder) => {
    const { name, version, license = "" } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const source = `https://www.npmjs.com/package/${name}/v/${version}`;
    return { name, version, license, source, texts: noticeTexts(folder) };
  });
}

/** A name that starts with NUL is a module that the bundler made up. */
function packageFolderOf(file: string): string | undefined {
  return file.startsWith("\0") ? undefined : file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
}
