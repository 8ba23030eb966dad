import type { Graph, Sources } from "./graph";

type Path = string[];

interface Module {
  file: string;
  path: Path;
  defines: Set<string>;
  imports: Map<string, Path>;
  globs: Path[];
  /** What its own code names. Declaring a module, or passing a name on with `pub use`, is no use. */
  uses: Path[];
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[\s\S]*?\*\/|\b[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/gu;
const USE = /(\bpub(?:\([^)]*\))?\s+)?\buse\s+([^;]+);/g;
const DEFINITION = /\b(?:struct|enum|union|trait|type|const(?!\s+fn)|static|fn|macro_rules!)\s+(\w+)/g;
/** A path, a capitalised name or a plain call. Any other word may be a local variable. */
const NAME = /(?<![\w.]|::|\bfn\s)(?:\w+(?:::\w+)+|[A-Z]\w*|\w+(?=!?\())/g;

/** Which files of a crate's `src` use which. A name counts for the file that defines it, through any re-export. */
export function moduleGraph(sources: Sources): Graph {
  const modules = Object.entries(sources).map(([file, source]) => parse(file, source));
  const byPath = new Map(modules.map((module) => [module.path.join("::"), module]));

  function resolve(at: Module | undefined, path: Path, tried: Set<string>): Module | undefined {
    const [name, ...rest] = path;
    if (at === undefined || name === undefined) return at;
    const attempt = `${at.file} ${name}`;
    if (name === "crate") return resolve(byPath.get(""), rest, tried);
    if (name === "super") return resolve(byPath.get(at.path.slice(0, -1).join("::")), rest, tried);
    if (name === "self") return resolve(at, rest, tried);
    const child = byPath.get([...at.path, name].join("::"));
    if (child) return resolve(child, rest, tried);
    if (tried.has(attempt)) return undefined;

    const further = new Set(tried).add(attempt);
    const imported = at.imports.get(name);
    if (imported) return resolve(at, [...imported, ...rest], further);
    if (at.defines.has(name)) return at;
    return at.globs.map((glob) => resolve(resolve(at, glob, further), path, further)).find(Boolean);
  }

  return new Map(
    modules.map((module) => {
      const used = module.uses.flatMap((path) => resolve(module, path, new Set())?.file ?? []);
      return [module.file, [...new Set(used)].filter((file) => file !== module.file)];
    }),
  );
}

function parse(file: string, source: string): Module {
  const path = file
    .replace(/^(lib|main)\.rs$|(\/mod)?\.rs$/, "")
    .split("/")
    .filter(Boolean);
  const module: Module = { file, path, defines: new Set(), imports: new Map(), globs: [], uses: [] };
  const code = withoutTests(source.replace(COMMENT_OR_LITERAL, " "));

  for (const [, visibility, tree = ""] of code.matchAll(USE)) {
    for (const entry of flatten(tree)) {
      const [written = "", alias] = entry.split(" as ");
      const target = written.replace(/::(self|\*)$/, "").split("::");
      if (written.endsWith("*")) {
        module.globs.push(target);
      } else {
        module.imports.set(alias ?? target.at(-1) ?? "", target);
        if (!visibility) module.uses.push(target);
      }
    }
  }
  const body = code.replace(USE, "");
  for (const [, name = ""] of body.matchAll(DEFINITION)) module.defines.add(name);
  for (const name of new Set(body.match(NAME))) {
    if (name.includes("::") || !module.defines.has(name)) module.uses.push(name.split("::"));
  }
  return module;
}

/** `a::{b, c::{d}}` is `a::b` and `a::c::d`. */
function flatten(tree: string): string[] {
  const items = (list: string): string[] =>
    list
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  const opened = tree.replace(/([\w:]*)\{([^{}]*)\}/, (_, prefix: string, list: string) =>
    items(list)
      .map((item) => prefix + item)
      .join(","),
  );
  return opened === tree ? items(tree) : flatten(opened);
}

/** rustfmt puts the brace that closes a top-level module at the start of a line. */
function withoutTests(code: string): string {
  return code.replace(/^#\[cfg\((all\()?test\b.*\]\s*mod \w+ \{[\s\S]*?^\}/gm, "");
}
