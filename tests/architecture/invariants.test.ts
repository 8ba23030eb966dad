import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/paths";
import { guiLibraries, readCrates, usesAgainstTheOrder, usesOfTauri, usesOfWhatIsTheApps } from "./crates";
import { cycles, readSources } from "./graph";
import { importGraph, importsAcrossParts, tauriImporters } from "./imports";
import { moduleGraph } from "./modules";

const { declared, linked, folders } = readCrates();
const ui = importGraph(readSources(join(root, "ui", "src"), /\.tsx?$/));

test("dependencies between crates run one way", () => {
  expect(declared.get("belay-cli")).toContain("belay-app");
  expect(usesAgainstTheOrder(declared)).toEqual([]);
});

test.each(folders.map((folder) => [basename(folder), folder]))("the modules of %s form no cycle", (_, folder) => {
  expect(cycles(moduleGraph(readSources(join(folder, "src"), /\.rs$/)))).toEqual([]);
});

test("only the app uses the database and the trajectory", () => {
  expect(usesOfWhatIsTheApps(declared)).toEqual([]);
});

test("only the desktop crate knows Tauri", () => {
  expect(usesOfTauri(declared)).toEqual([]);
});

test("the command line links no GUI library", () => {
  expect(guiLibraries(linked, "belay-desktop")).not.toEqual([]);
  expect(guiLibraries(linked, "belay-cli")).toEqual([]);
});

test("one file of the UI imports Tauri's API", () => {
  expect(tauriImporters(ui)).toEqual(["api/tauri.ts"]);
});

test("features meet only in the shell", () => {
  expect(importsAcrossParts(ui)).toEqual([]);
});

test("the UI's modules form no cycle", () => {
  expect(cycles(ui)).toEqual([]);
});
