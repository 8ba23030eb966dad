import { expect, test, vi } from "vitest";
import { Colours } from "./colours";
import { parserFor } from "./document";
import { splitLines } from "./layout";

test("a line takes its colour from the lines above it", async () => {
  const colours = new Colours(await parserFor("a.ts"), splitLines("/*\nconst a\n*/\nconst b\n"));
  expect(colours.ofLine(1)).toEqual([{ start: 0, end: 8, className: "syntax-comment" }]);
  expect(colours.ofLine(3)).toEqual([{ start: 0, end: 5, className: "syntax-keyword" }]);
});

test("a language without a Lezer grammar is coloured too, and an unknown one stays plain", async () => {
  expect(new Colours(await parserFor("a.sh"), ["# note\n"]).ofLine(0)[0]?.className).toBe("syntax-comment");
  expect(new Colours(await parserFor("a.unknown"), ["# note\n"]).ofLine(0)).toEqual([]);
});

test("only the neighbourhood of a line is parsed in a huge file", async () => {
  const parser = await parserFor("a.ts");
  if (!parser) throw new Error("TypeScript has no parser.");
  const parse = vi.spyOn(parser, "parse");
  const lines = Array.from({ length: 100_000 }, (_, index) => `const value${index} = true;\n`);
  const colours = new Colours(parser, lines);
  for (const line of [60_001, 60_002]) {
    expect(colours.ofLine(line)[0]).toEqual({ start: 0, end: 5, className: "syntax-keyword" });
  }
  expect(parse).toHaveBeenCalledOnce();
  expect(parse.mock.calls[0]?.[0].length).toBeLessThan(10_000);
});
