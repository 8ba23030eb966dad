import type { Parser, Tree } from "@lezer/common";
import { highlightTree } from "@lezer/highlight";
import { highlighter } from "../syntax";

/** In UTF-16 code units from the start of a line. */
export interface Colour {
  start: number;
  end: number;
  className: string;
}

interface Block {
  firstLine: number;
  /** Where each line starts in the parsed text, and then where the last ends. */
  offsets: number[];
  tree: Tree | null;
}

/** The most characters parsed at once, which takes a few frames. */
const parseLimit = 100_000;
const blockLines = 150;
const leadInLines = 100;
const keptBlocks = 16;

/**
 * Colours a text's lines on demand, so that a line is never drawn plain first. An ordinary file is
 * parsed whole. A huge one is parsed a block at a time, from an unindented line above the block,
 * which is wrong only inside a very long comment or string.
 */
export class Colours {
  private readonly blocks = new Map<number, Block>();
  private readonly blockLines: number;

  constructor(
    private readonly parser: Parser | null,
    private readonly lines: readonly string[],
  ) {
    const size = lines.reduce((sum, line) => sum + line.length, 0);
    this.blockLines = size <= parseLimit ? Math.max(1, lines.length) : blockLines;
  }

  ofLine(line: number): Colour[] {
    const { firstLine, offsets, tree } = this.block(Math.floor(line / this.blockLines));
    const from = offsets[line - firstLine];
    const to = offsets[line - firstLine + 1];
    if (!tree || from === undefined || to === undefined) return [];
    const colours: Colour[] = [];
    const add = (start: number, end: number, className: string): void => {
      colours.push({ start: start - from, end: end - from, className });
    };
    highlightTree(tree, highlighter, add, from, to);
    return colours;
  }

  private block(index: number): Block {
    const known = this.blocks.get(index);
    if (known) return known;
    if (this.blocks.size >= keptBlocks) this.blocks.clear();

    const firstLine = this.unindentedLineAbove(index * this.blockLines);
    const lines = this.lines.slice(firstLine, (index + 1) * this.blockLines);
    const offsets = [0];
    let size = 0;
    for (const line of lines) {
      size += line.length;
      offsets.push(size);
    }
    const block = {
      firstLine,
      offsets,
      tree: size <= parseLimit ? (this.parser?.parse(lines.join("")) ?? null) : null,
    };
    this.blocks.set(index, block);
    return block;
  }

  private unindentedLineAbove(line: number): number {
    const highest = Math.max(0, line - leadInLines);
    let candidate = line;
    while (candidate > highest && !/^[\w#@<]/.test(this.lines[candidate] ?? "")) candidate--;
    return candidate;
  }
}
