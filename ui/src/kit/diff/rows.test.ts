import { describe, expect, test } from "vitest";
import type { Hunk, Side } from "../../api";
import { seeded } from "../seeded.test-support";
import { createDocument } from "./document";
import { type Layout, layOut, splitLines, textOf } from "./layout";
import { RowList } from "./list";
import { notesOn } from "./notes";
import { cutIntoPieces, longestLine, visiblePart } from "./pieces";
import { type CodeRow, codeRows, contextLines, linesIn, type Span } from "./rows";
import { selectedLines, selectHunk, selectLine } from "./selection";

type Below = (bound: number) => number;

function forSeeds(check: (below: Below) => void): void {
  for (let seed = 1; seed <= 200; seed++) {
    try {
      check(seeded(seed).below);
    } catch (cause) {
      throw new Error(`Failed with seed ${seed}`, { cause });
    }
  }
}

const hunk = (old_start: number, old_count: number, new_start: number, new_count: number): Hunk => ({
  id: null,
  state: "pending",
  old_start,
  old_count,
  new_start,
  new_count,
  old_marks: [],
  new_marks: [],
});

const side = (text: string | null, rest: Partial<Side> = {}): Side => ({
  kind: "text",
  text,
  image: null,
  bytes: text?.length ?? 0,
  mode: "644",
  line_ending: "lf",
  ...rest,
});

function randomDiff(below: Below) {
  const before: string[] = [];
  const after: string[] = [];
  const hunks: Hunk[] = [];
  let serial = 0;
  const lines = (count: number) => Array.from({ length: count }, () => `line ${serial++}${below(9) ? "\n" : "\r\n"}`);
  const addUnchanged = () => {
    const same = lines(below(3) ? below(10) : below(60));
    before.push(...same);
    after.push(...same);
  };
  for (let left = 1 + below(5); left > 0; left--) {
    addUnchanged();
    const removed = below(4);
    const added = removed === 0 ? 1 + below(4) : below(4);
    hunks.push(hunk(before.length, removed, after.length, added));
    before.push(...lines(removed));
    after.push(...lines(added));
  }
  addUnchanged();
  const texts = { old: before.join(""), new: after.join("") };
  return { texts, hunks, layout: layOut(texts.old, texts.new, hunks) };
}

function randomSpans(below: Below): Span[] {
  return Array.from({ length: below(4) }, () => {
    const start = below(150);
    return { start, end: start + below(30) };
  });
}

function linesOf(layout: Layout, row: CodeRow) {
  if (row.type !== "fold") return linesIn(row);
  return selectedLines(layout, { path: "", anchor: row.hidden.start, head: row.hidden.end - 1, side: null });
}

describe("rows", () => {
  test("a change in a long file has three lines of context between two folds", () => {
    const text = Array.from({ length: 30 }, (_, index) => `${index}\n`).join("");
    const rows = codeRows(layOut(text, text.replace("15", "x"), [hunk(15, 1, 15, 1)]), "unified", []);
    const drawn = rows.map((row) =>
      row.type === "fold"
        ? `fold ${row.hidden.end - row.hidden.start}`
        : linesIn(row).map((line) => `${line.old}/${line.new}`),
    );
    expect(drawn.join(" ")).toBe("fold 12 12/12 13/13 14/14 15/null null/15 16/16 17/17 18/18 fold 11");
  });

  test.each(["unified", "split"] as const)("the %s rows and their folds spell out both texts", (mode) => {
    forSeeds((below) => {
      const { texts, layout } = randomDiff(below);
      const lines = codeRows(layout, mode, randomSpans(below)).flatMap((row) => linesOf(layout, row));
      for (const name of ["old", "new"] as const) {
        expect(lines.map((line) => textOf(layout, line, name)).join("")).toBe(texts[name]);
      }
      expect(new Set(lines.map((line) => line.position)).size).toBe(lines.length);
    });
  });

  test("a fold never hides a change, its context, or what was unfolded", () => {
    forSeeds((below) => {
      const { layout } = randomDiff(below);
      const unfolded = randomSpans(below);
      const rows = codeRows(layout, "unified", unfolded);
      const changed = rows.filter((row) => row.hunk !== null).map((row) => row.position);
      for (const line of rows.filter((row) => row.type === "fold").flatMap((row) => linesOf(layout, row))) {
        expect(line.kind).toBe("unchanged");
        expect(changed.some((position) => Math.abs(position - line.position) <= contextLines)).toBe(false);
        expect(unfolded.some(({ start, end }) => line.position >= start && line.position < end)).toBe(false);
      }
    });
  });

  test("splitting into lines loses nothing", () => {
    expect(splitLines("")).toEqual([]);
    expect(splitLines("\n\na\r\nb\rc")).toEqual(["\n", "\n", "a\r\n", "b\rc"]);
  });
});

describe("the list of all files", () => {
  test("every row has its own key, whatever is collapsed, loading or annotated", () => {
    forSeeds((below) => {
      const files = Array.from({ length: 1 + below(5) }, (_, index) => {
        const { texts, hunks } = randomDiff(below);
        const document = createDocument({ old: side(texts.old), new: side(texts.new, { mode: "755" }), hunks }, null);
        return { path: `${index}`, collapsed: below(5) === 0, document: below(5) ? document : undefined };
      });
      const selection = { path: "0", anchor: below(20), head: below(20), side: null };
      const list = new RowList(files, below(2) ? "split" : "unified", new Map([["0", randomSpans(below)]]), selection);
      const indexes = Array.from({ length: list.count }, (_, index) => index);
      expect(indexes.map((index) => list.at(index).row)).toEqual(list.sections.flatMap((section) => section.rows));
      expect(new Set(indexes.map((index) => list.keyAt(index))).size).toBe(list.count);
    });
  });
});

describe("selection", () => {
  test("selecting a hunk takes its lines and no others", () => {
    forSeeds((below) => {
      const { hunks, layout } = randomDiff(below);
      const index = below(hunks.length);
      const selection = selectHunk("a", layout, index);
      const rows = codeRows(layout, "unified", []).filter((row) => row.hunk === index);
      expect(selection && selectedLines(layout, selection)).toEqual(rows.flatMap(linesIn));
    });
  });

  test("a range within one column leaves out the other column's lines", () => {
    const layout = layOut("a\nb\nc\n", "a\nB\nc\n", [hunk(1, 1, 1, 1)]);
    const click = (position: number, name: "old" | "new") => ({
      path: "a",
      anchor: position,
      head: position,
      side: name,
    });
    const read = (name: "old" | "new") =>
      selectedLines(layout, selectLine(click(3, "new"), click(0, name), true)).map((line) => textOf(layout, line));
    expect(read("new")).toEqual(["a\n", "B\n", "c\n"]);
    expect(read("old")).toEqual(["a\n", "b\n", "B\n", "c\n"]);
  });
});

describe("pieces", () => {
  test("each character keeps its own colour and mark", () => {
    forSeeds((below) => {
      const text = "abcdefghijklmnopqrstuvwxyz".repeat(2);
      const spans = () => {
        let end = 0;
        return Array.from({ length: below(8) }, (_, index) => {
          const start = end + below(5);
          end = start + below(6);
          return { start, end, className: `colour-${index}` };
        });
      };
      const [colours, marks] = [spans(), spans()];
      const part = { start: below(10), end: text.length - below(10) };
      const drawn = cutIntoPieces(text, part, colours, marks).flatMap(({ text, className, marked }) =>
        [...text].map((character) => [character, className, marked]),
      );
      const expected = [...text].map((character, index) => {
        const covers = ({ start, end }: Span) => index >= start && index < end;
        return [character, colours.find(covers)?.className, marks.some(covers)];
      });
      expect(drawn).toEqual(expected.slice(part.start, part.end));
    });
  });

  test("a cut line shows its first changed word", () => {
    forSeeds((below) => {
      const length = 1 + below(5000);
      const start = below(length);
      const part = visiblePart(length, [{ start, end: start + 1 }]);
      expect(part.end - part.start).toBe(Math.min(length, longestLine));
      expect(part.start <= start && start < part.end).toBe(true);
    });
  });

  test("control and direction characters are made visible, and tabs are left alone", () => {
    expect(cutIntoPieces("\ta\r\u202eb", { start: 0, end: 5 }, [], [])[0]?.text).toBe("\ta␍\ufffdb");
  });
});

describe("notes", () => {
  const absent = side(null, { kind: "absent", mode: null, line_ending: null });
  const link = (target: string) => side(target, { kind: "link", mode: null, line_ending: null });
  const binary = (bytes: number) => side(null, { kind: "binary", bytes, line_ending: null });

  test.each([
    [side("a\n"), side("a\n", { mode: "755" }), "Mode changed from 644 to 755: now executable."],
    [side("a\n"), side("a\n", { mode: "600" }), "Mode changed from 644 to 600."],
    [side("a\n"), side("a\r\n", { line_ending: "crlf" }), "Line endings changed from LF to CRLF."],
    [side("a\n"), side("a\n"), "The content is the same."],
    [side("a\n"), side("  a\n"), "Only white space changed."],
    [absent, side(""), "Created an empty file."],
    [binary(3), absent, "Deleted a binary file of 3 bytes."],
    [binary(3), binary(2048), "Binary file: 3 bytes before, 2.0 KiB after."],
    [link("a"), link("b"), "The link now points to b, and no longer to a."],
    [side("a\n"), link("b"), "Changed from a text file of 2 bytes to a link to b."],
    [side("a\n"), side(null, { bytes: 2 ** 25 }), "Too large to show: 2 bytes before, 32 MiB after."],
  ])("a change without lines reads as a sentence (%#)", (before, after, note) => {
    expect(notesOn({ old: before, new: after, hunks: [] })).toEqual([note]);
  });

  test("an ordinary edit needs none, and a coarse one says so", () => {
    const source = { old: side("a\n"), new: side("b\n"), hunks: [hunk(0, 1, 0, 1)] };
    expect(notesOn(source)).toEqual([]);
    expect(notesOn({ ...source, coarse: true })).toEqual([expect.stringContaining("larger than needed")]);
  });
});
