import { expect, test } from "vitest";
import { affects, ancestors, flatten } from "./tree";

const entry = (path, folder, ignored = false) => ({ path, name: path.split("/").at(-1), folder, ignored });

test("only open folders show their entries, which inherit being ignored", () => {
  const listings = new Map([
    ["", { entries: [entry("out", true, true), entry("src", true), entry("z", false)] }],
    ["out", { entries: [entry("out/a", false)] }],
    ["src", { entries: [entry("src/b", false)] }],
  ]);
  expect(flatten(listings, new Set(["out"])).map(({ path, level, ignored }) => [path, level, ignored])).toEqual([
    ["out", 1, true],
    ["out/a", 2, true],
    ["src", 1, false],
    ["z", 1, false],
  ]);
});

test("a change reaches the folders above and below it, and ignore rules reach their whole folder", () => {
  const reached = (...paths) => ["", "src", "src/deep", "src2"].filter((folder) => affects(paths, folder));
  expect(reached("src/a.ts")).toEqual(["", "src"]);
  expect(reached("src")).toEqual(["", "src", "src/deep"]);
  expect(reached("src/.gitignore")).toEqual(["", "src", "src/deep"]);
  expect(reached()).toHaveLength(4);
  expect(ancestors("a/b/c")).toEqual(["a/b", "a"]);
});
