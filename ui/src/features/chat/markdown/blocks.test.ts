import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { seeded } from "../../../kit/seeded.test-support";
import { splitBlocks } from "./blocks";

const PARTS = [
  "# Heading",
  "Title\n=====",
  "Some *text* that\ngoes on.",
  "- one\n- two\n  - nested",
  "1. one\n\n   more\n\n2. two",
  "1. step\n   ```sh\n   make\n\n   make test\n   ```",
  "> quoted\n>\n> twice",
  "| a | b |\n|---|---|\n| 1 | 2 |",
  "```js\nlet a;\n\n# not a heading\n```",
  "````\n```\ninner\n```\n````",
  "~~~\n```\n~~~",
  "  ```\nloose\n\nfence\n  ```",
  "```inline``` code",
  "    indented\n\n    code",
  "---",
];

function randomDocument(random, parts = PARTS) {
  // The paragraph keeps neighbouring lists from joining into one that is long enough to be cut.
  return Array.from({ length: 2 + random.below(8) }, () => random.pick(parts)).join("\n\nBetween.\n\n");
}

function render(markdown) {
  const html = renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, markdown));
  return html.replaceAll(">\n<", "><");
}

function renderBlock(block) {
  return render(block.kind === "prose" ? block.text : `~~~~~~${block.language}\n${block.text}\n~~~~~~`);
}

test("blocks render as the whole does", () => {
  const parts = [...PARTS, "See [the guide].", "[the guide]: https://example.com/guide"];
  for (let seed = 0; seed < 80; seed++) {
    const markdown = randomDocument(seeded(seed), parts);
    expect(splitBlocks(markdown, 30).map(renderBlock).join(""), `seed ${seed}`).toBe(render(markdown));
  }
}, 60_000);

test("more lines change only the last block", () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const lines = randomDocument(random).split("\n");
    const finished = splitBlocks(lines.slice(0, random.below(lines.length)).join("\n"), 30).slice(0, -1);
    expect(splitBlocks(lines.join("\n"), 30).slice(0, finished.length), `seed ${seed}`).toEqual(finished);
  }
});

test("a fence that is still open is code", () => {
  expect(splitBlocks("Look:\r\n```rust\r\nfn main() {\r\n")).toEqual([
    { kind: "prose", text: "Look:\n" },
    { kind: "code", language: "rust", text: "fn main() {", closed: false },
  ]);
});

test.each([
  ["paragraphs", "word word word\n\n"],
  ["one list", "- word word\n"],
  ["one paragraph", "word word word\n"],
  ["one line", "word "],
])("200 KB of %s is cut into small blocks, and no word is lost", (_name, unit) => {
  const markdown = unit.repeat(200_000 / unit.length);
  const texts = splitBlocks(markdown).map((block) => block.text);
  expect(Math.max(...texts.map((text) => text.length))).toBeLessThan(15_000);
  expect(texts.join("").trim()).toBe(markdown.trim());
});

test("each part of a huge table has its head", () => {
  const blocks = splitBlocks(`| a | b |\n|---|---|\n${"| 1 | 2 |\n".repeat(5000)}`);
  expect(blocks.length).toBeGreaterThan(1);
  expect(blocks.filter((block) => !block.text.startsWith("| a | b |\n|---|---|\n| 1"))).toEqual([]);
});
