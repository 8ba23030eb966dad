import type { CallHierarchyIncomingCall, CallHierarchyItem } from "vscode-languageserver-types";
import { call, type MapMatch, type Symbol as MapSymbol, type Position, type TextRange } from "../../../api";
import { countOf, grouped } from "../../../kit/format";
import { ask, flushDocuments } from "../documents/documents";
import { pathOfUri, placeOf } from "../documents/positions";
import type { ServerDocument } from "../documents/ServerDocument";
import type { TreeNode } from "../Tree";
import { listSpots } from "./locations";
import type { Finding, Findings } from "./store";

const CALLER_DEPTH = 4;

function nameOf({ name, container, kind }: MapSymbol): string {
  if (kind === "file") return "top level";
  return container ? `${container}.${name}` : name;
}

/** A relative leads to its first use, and the symbol that was asked about to its definition. */
function symbolNode(
  key: string,
  symbol: MapSymbol,
  path: string,
  sites: TextRange[],
  byName: boolean,
): TreeNode<Finding> {
  const { start } = sites[0] ?? symbol.range;
  const name = nameOf(symbol);
  const where = `${path}:${start.line + 1}`;
  return {
    key,
    item: { type: "symbol", kind: symbol.kind, name, where, uses: sites.length, byName },
    label: `${name}, ${where}${byName ? ", matched by name only" : ""}`,
    place: placeOf(path, start),
    children: [],
  };
}

function treeOf({ symbol, relatives }: MapMatch, key: string, prefix: string, unfolded: boolean): TreeNode<Finding> {
  const root = symbolNode(key, symbol, prefix + symbol.path, [], false);
  const nodes = relatives.map((relative, index) => ({
    ...symbolNode(`${key}/${index}`, relative.symbol, prefix + relative.symbol.path, relative.sites, relative.by_name),
    folded: !unfolded,
  }));
  nodes.forEach((node, index) => {
    (nodes[relatives[index]?.through ?? -1] ?? root).children?.push(node);
  });
  return root;
}

/** For a language that the code map lacks. */
async function callersFromServer(document: ServerDocument, position: Position): Promise<Findings> {
  const { workspace, path } = document.buffer;
  const [item] = (await ask<CallHierarchyItem[]>(document, "textDocument/prepareCallHierarchy", { position })) ?? [];
  const calls = item && (await ask<CallHierarchyIncomingCall[]>(document, "callHierarchy/incomingCalls", { item }));
  const spots = (calls ?? []).flatMap(({ from, fromRanges }) => {
    const caller = pathOfUri(workspace, from.uri);
    return caller === null ? [] : fromRanges.map((range) => ({ path: caller, range }));
  });
  return listSpots(workspace, path, spots);
}

export async function findRelatives(
  document: ServerDocument,
  position: Position,
  action: "callers" | "impact",
): Promise<Findings> {
  await flushDocuments(document);
  const { address, buffer, capabilities, info } = document;
  const callers = action === "callers";
  const max_depth = callers ? CALLER_DEPTH : undefined;
  const { matches, cut } = await call("map.query", { ...address, action, query: "", position, max_depth });
  const [first] = matches;
  if (!first && callers && capabilities.callHierarchyProvider && !info?.uses_map)
    return callersFromServer(document, position);

  // The map's paths are relative to its own folder, which may be one that was added to a session.
  const prefix = buffer.path.slice(0, buffer.path.length - address.path.length);
  const counted = matches.flatMap(({ relatives }) => relatives).filter(({ depth }) => !callers || depth === 1);
  const files = new Set(counted.map(({ symbol }) => symbol.path)).size;
  const byName = counted.filter(({ by_name }) => by_name).length;
  const summary = [
    counted.length === 0 ? "none found" : `${grouped(counted.length)} in ${countOf(files, "file")}`,
    byName > 0 && `${byName} by name only`,
    cut && "there are more",
  ];
  return {
    title: first && `${callers ? "Callers" : "Impact"} of ${nameOf(first.symbol)}`,
    summary: summary.filter(Boolean).join(", "),
    nodes: matches.map((match, index) => treeOf(match, String(index), prefix, !callers)),
  };
}
