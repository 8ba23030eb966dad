import type { Location, LocationLink } from "vscode-languageserver-types";
import { call, type TextRange } from "../../../api";
import { findBuffer } from "../../../kit/buffers";
import { countOf, grouped, isAbsolute } from "../../../kit/format";
import { comparePositions, pathOfUri, placeOf } from "../documents/positions";
import type { TreeNode } from "../Tree";
import type { Finding, Findings } from "./store";

/** Beyond these, files are listed with their line numbers alone. */
const MOST_FILES_READ = 300;
const READS_AT_ONCE = 10;
const CHARACTERS_BEFORE = 40;
const CHARACTERS_AFTER = 200;

export type Locations = Location | Location[] | LocationLink[];

export interface Spot {
  path: string;
  range: TextRange;
}

/** Each once, and without those that are in no file. */
export function spotsOf(workspace: string, locations: Locations | null): Spot[] {
  const spots = new Map<string, Spot>();
  for (const location of [locations ?? []].flat()) {
    const link = "targetUri" in location;
    const path = pathOfUri(workspace, link ? location.targetUri : location.uri);
    const range = link ? location.targetSelectionRange : location.range;
    if (path !== null) spots.set(`${range.start.line}:${range.start.character}:${path}`, { path, range });
  }
  return [...spots.values()];
}

async function readLines(workspace: string, path: string): Promise<(line: number) => string> {
  const text = findBuffer(path)?.text;
  if (text) return (line) => (line < text.lines ? text.line(line + 1).text : "");
  const reading = isAbsolute(path) ? call("files.read_outside", { path }) : call("files.read", { workspace, path });
  const content = await reading.catch(() => null);
  const lines = content?.kind === "text" ? content.text.split("\n") : [];
  return (line) => lines[line] ?? "";
}

function lineNode(path: string, { start, end }: TextRange, text: string): TreeNode<Finding> {
  const last = end.line === start.line ? end.character : text.length;
  const lead = [
    ...text
      .slice(0, start.character)
      .trimStart()
      .slice(-4 * CHARACTERS_BEFORE),
  ];
  const before = lead.length > CHARACTERS_BEFORE ? `…${lead.slice(-CHARACTERS_BEFORE).join("")}` : lead.join("");
  const match = text.slice(start.character, last).slice(0, CHARACTERS_AFTER);
  const after = text.slice(last, last + CHARACTERS_AFTER);
  return {
    key: `${start.line}:${start.character}:${path}`,
    item: { type: "line", line: start.line + 1, before, match, after },
    label: `${before}${match}${after}, line ${start.line + 1}`,
    place: placeOf(path, start),
  };
}

/** By file, each with its line. The file that was asked about comes first, and libraries last. */
export async function listSpots(workspace: string, origin: string, spots: Spot[]): Promise<Findings> {
  const byPath = new Map<string, TextRange[]>(spots.map(({ path }) => [path, []]));
  for (const { path, range } of spots) byPath.get(path)?.push(range);
  const rank = (path: string): number => (path === origin ? 0 : isAbsolute(path) ? 2 : 1);
  const files = [...byPath].sort(([first], [second]) => rank(first) - rank(second) || first.localeCompare(second));

  const nodes: TreeNode<Finding>[] = [];
  for (let start = 0; start < files.length; start += READS_AT_ONCE) {
    const batch = files.slice(start, start + READS_AT_ONCE).map(async ([path, ranges]): Promise<TreeNode<Finding>> => {
      const lineAt = start < MOST_FILES_READ ? await readLines(workspace, path) : () => "";
      ranges.sort((first, second) => comparePositions(first.start, second.start));
      return {
        key: path,
        item: { type: "file", path, count: ranges.length },
        label: `${path}, ${countOf(ranges.length, "result")}`,
        children: ranges.map((range) => lineNode(path, range, lineAt(range.start.line))),
      };
    });
    nodes.push(...(await Promise.all(batch)));
  }
  return { nodes, summary: `${grouped(spots.length)} in ${countOf(files.length, "file")}` };
}
