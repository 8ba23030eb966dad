import { posix } from "node:path";
import { parseSync } from "vite";
import type { Graph, Sources } from "./graph";

/** What each file of `ui/src` imports: a path from that folder, or `package:NAME`. Types and lazy imports count. */
export function importGraph(sources: Sources): Graph {
  function resolve(file: string, request: string): string {
    if (!request.startsWith(".")) return `package:${request}`;
    const path = posix.join(posix.dirname(file), request);
    const candidates = [`${path}.ts`, `${path}.tsx`, posix.join(path, "index.ts"), posix.join(path, "index.tsx")];
    return candidates.find((candidate) => candidate in sources) ?? path;
  }
  const entries = Object.entries(sources);
  return new Map(entries.map(([file, source]) => [file, requests(file, source).map((one) => resolve(file, one))]));
}

function requests(file: string, source: string): string[] {
  const { module, errors } = parseSync(file, source);
  if (errors[0]) throw new Error(`${file} cannot be parsed: ${errors[0].message}`);
  return [
    ...module.staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...module.staticExports.flatMap(({ entries }) =>
      entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []),
    ),
    ...module.dynamicImports.map(({ moduleRequest }) => source.slice(moduleRequest.start + 1, moduleRequest.end - 1)),
  ];
}

export function tauriImporters(graph: Graph): string[] {
  return [...graph]
    .filter(([, all]) => all.some((one) => one.startsWith("package:@tauri-apps/")))
    .map(([file]) => file);
}

/** `api`, `kit`, `shell`, `features/NAME`, or a file at the top. */
function partOf(path: string): string {
  return path.split("/", path.startsWith("features/") ? 2 : 1).join("/");
}

function mayImport(part: string, used: string): boolean {
  if (part === used || part === "main.tsx") return true;
  if (part === "shell") return used === "api" || used === "kit" || used.startsWith("features/");
  if (part.startsWith("features/")) return used === "api" || used === "kit";
  return part === "kit" && used === "api";
}

export function importsAcrossParts(graph: Graph): string[] {
  return [...graph].flatMap(([file, all]) =>
    all
      .filter((used) => !used.startsWith("package:") && !mayImport(partOf(file), partOf(used)))
      .map((used) => `${file} imports ${used}`),
  );
}
