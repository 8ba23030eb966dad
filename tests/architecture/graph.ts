import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

/** Each node, with the nodes that it uses. */
export type Graph = Map<string, string[]>;

/** Source text by path, with `/` between folders. */
export type Sources = Record<string, string>;

export function readSources(folder: string, pattern: RegExp): Sources {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => pattern.test(name));
  return Object.fromEntries(names.map((name) => [name.replaceAll(sep, "/"), readFileSync(join(folder, name), "utf8")]));
}

/** One line for each use that closes a cycle, such as `a → b → a`. */
export function cycles(graph: Graph): string[] {
  const found: string[] = [];
  const finished = new Set<string>();
  function visit(node: string, trail: string[]): void {
    if (trail.includes(node)) {
      found.push([...trail.slice(trail.indexOf(node)), node].join(" → "));
    } else if (!finished.has(node)) {
      for (const next of new Set(graph.get(node))) visit(next, [...trail, node]);
      finished.add(node);
    }
  }
  for (const node of [...graph.keys()].sort()) visit(node, []);
  return found;
}
