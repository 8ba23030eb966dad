import { announce } from "../../scripts/lib/task";
import type { World } from "../support/world";
import { output, sandbox } from "./commands";
import { database } from "./database";
import { diff } from "./diff";
import { editor } from "./editor";
import { counted, type Figure } from "./figures";
import { git } from "./git";
import { capture, edit, scan, type Trees, undo } from "./history";
import { map } from "./map";
import { mcp } from "./mcp";
import type { Amounts } from "./measure";
import { peers } from "./peers";
import { record } from "./record";
import { idle, memory, start, step } from "./round";
import { long, sessions } from "./sessions";
import { strain } from "./strain";
import { request, search, tail } from "./tools";
import { trajectoryPanel } from "./trajectoryPanel";
import { type Size, SMALL_TREE, withTree } from "./tree";
import { desktopWindow } from "./window";
import { level } from "./window/level";
import { typing } from "./window/typing";

export type Group =
  | { name: string; inSmallTree(small: World, amounts: Amounts): Promise<Figure[]> }
  | { name: string; inLargeTree(trees: Trees): Promise<Figure[]> }
  | { name: string; inOwnTrees(sizes: Size[]): Promise<Figure[]> };

export const groups: Group[] = [
  { name: "peers", inOwnTrees: peers },
  { name: "window", inOwnTrees: desktopWindow },
  { name: "level", inOwnTrees: level },
  { name: "strain", inOwnTrees: strain },
  { name: "start", inSmallTree: start },
  { name: "step", inSmallTree: step },
  { name: "memory", inSmallTree: memory },
  { name: "long", inSmallTree: long },
  { name: "sessions", inSmallTree: sessions },
  { name: "idle", inSmallTree: idle },
  { name: "scan", inLargeTree: scan },
  { name: "capture", inLargeTree: capture },
  { name: "edit", inLargeTree: edit },
  { name: "undo", inLargeTree: undo },
  { name: "diff", inSmallTree: diff },
  { name: "search", inLargeTree: search },
  { name: "tail", inSmallTree: tail },
  { name: "request", inSmallTree: request },
  { name: "sandbox", inSmallTree: sandbox },
  { name: "output", inSmallTree: output },
  { name: "editor", inSmallTree: editor },
  { name: "typing", inSmallTree: typing },
  { name: "trajectory", inSmallTree: trajectoryPanel },
  { name: "map", inSmallTree: map },
  { name: "mcp", inSmallTree: mcp },
  { name: "database", inSmallTree: database },
  { name: "record", inSmallTree: record },
  { name: "git", inLargeTree: git },
];

export function runGroups(chosen: Group[], sizes: Size[], amounts: Amounts): Promise<Figure[]> {
  return withTree(SMALL_TREE, async (small) => {
    const figures: Figure[] = [];
    for (const group of chosen.filter((one) => "inOwnTrees" in one)) {
      announce(group.name);
      figures.push(...(await group.inOwnTrees(sizes)));
    }
    for (const group of chosen.filter((one) => "inSmallTree" in one)) {
      announce(group.name);
      figures.push(...(await group.inSmallTree(small, amounts)));
    }
    const inLarge = chosen.filter((one) => "inLargeTree" in one);
    for (const size of inLarge.length > 0 ? sizes : []) {
      announce(`Making a tree of ${counted(size.files)} files`);
      await withTree(size.files, async (large) => {
        for (const group of inLarge) {
          announce(group.name);
          figures.push(...(await group.inLargeTree({ small, large, ...size })));
        }
      });
    }
    return figures;
  });
}
