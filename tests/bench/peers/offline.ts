/** The program that `peers` starts in a network namespace. Its arguments are a file for the figures, and the sizes. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import type { Figure } from "../figures";
import { type Size, SMALL_TREE, withTree } from "../tree";
import { compare } from "./compare";

/** Enough for each agent to be first once. */
const MOST_RUNS = 3;

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "The peers run only where there is nothing but loopback.");
const [report = "", asked = ""] = process.argv.slice(2);
const sizes: Size[] = [{ files: SMALL_TREE, runs: MOST_RUNS }, ...JSON.parse(asked)];
const figures: Figure[] = [];
for (const { files, runs } of sizes) {
  figures.push(...(await withTree(files, (world) => compare(world, files, Math.min(runs, MOST_RUNS)))));
}
writeFileSync(report, JSON.stringify(figures));
