import { expect, test } from "vitest";
import { DEFAULT_KEYS } from "../../../kit/defaultKeys";
import { readKeys } from "../../../kit/keys";
import { conflictsOf, findBindings, listBindings, refusalOf } from "./listing";

function conflicts(written) {
  const all = listBindings([], written);
  return all.filter((one) => conflictsOf(one, all).length > 0).map(({ id }) => id);
}

test("Belay's own keys can all be read, and are no conflict", () => {
  expect([...DEFAULT_KEYS.values()].filter(({ keys }) => !readKeys(keys))).toEqual([]);
  expect(conflicts({})).toEqual([]);
});

test("keys conflict in one place, with those that work anywhere, and as the first of two", () => {
  expect(conflicts({ "editor.fold": "f2" }).sort()).toEqual(["code.rename", "editor.fold"]);
  expect(conflicts({ "query.run": "mod+b" }).sort()).toEqual(["query.run", "view.sidebar"]);
  expect(conflicts({ "query.run": "Mod+K" }).sort()).toEqual(["query.run", "settings.keys"]);
  expect(conflicts({ "query.run": "F2" })).toEqual([]);
  expect(conflicts({ "query.run": "", "query.all": "" })).toEqual([]);
});

test("a command with no default is listed once seen or written, where its view takes its keys", () => {
  const all = listBindings([{ id: "grid.copyCsv", title: "Copy as CSV", ownKeys: true }], { "git.push": "F7" });
  expect(findBindings(all, "csv")).toMatchObject([{ id: "grid.copyCsv", place: "Table", keys: "" }]);
  expect(findBindings(all, "f7")).toMatchObject([{ id: "git.push", place: "Anywhere", keys: "F7" }]);
});

test("a key that types is only for a command whose own does, and the clipboard keeps its keys", () => {
  expect(refusalOf("editor.fold", "Q")).toContain("would type");
  expect(refusalOf("review.nextHunk", "N")).toBeNull();
  expect(refusalOf("view.chat", "Mod+C")).toContain("clipboard");
  expect(refusalOf("grid.copy", "Mod+C")).toBeNull();
});
