import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/paths";
import { readSources } from "./graph";

const { "kit/defaultKeys.ts": table = "", ...sources } = readSources(join(root, "ui", "src"), /(?<!\.test)\.tsx?$/);
const found = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, part = ""]) => part);

/** An id is written whole, or as a prefix in a template and a last word in a file of the same part of the UI. */
function isDefined(id: string): boolean {
  const split = id.lastIndexOf(".") + 1;
  const [prefix, word] = [id.slice(0, split), id.slice(split)];
  const partOf = (path: string): string => /^(features\/)?[^/]+/.exec(path)?.[0] ?? "";
  const whole = new RegExp(`(id: |command: |atHunk\\()"${id}"|"${id}": \\{`);
  const files = Object.entries(sources);
  const parts = files.filter(([, text]) => text.includes(`id: \`${prefix}\${`)).map(([path]) => partOf(path));
  const numbered = `${word.replace(/\d$/, "")}\${index`;
  return files.some(
    ([path, text]) =>
      whole.test(text) ||
      (parts.includes(partOf(path)) && (text.includes(`"${word}"`) || (/\d$/.test(word) && text.includes(numbered)))),
  );
}

test("an id that no command has is noticed", () => {
  expect(["view.nothing", "grid.nothing", "nothing.copy"].filter(isDefined)).toEqual([]);
});

test("each item of the macOS menu bar names a command", () => {
  const ids = found(readFileSync(join(root, "src-tauri", "src", "menu.rs"), "utf8"), /\(\s*"(\w+\.[\w.]+)",/g);
  expect(ids).toEqual(expect.arrayContaining(["settings.open", "file.save", "app.tour"]));
  expect(ids.filter((id) => !isDefined(id))).toEqual([]);
});

test("each of the default keys belongs to a command", () => {
  const ids = found(table, /"([\w.]+)": \[/g);
  expect(ids).toContain("editor.undo");
  expect(ids.filter((id) => !isDefined(id))).toEqual([]);
});
