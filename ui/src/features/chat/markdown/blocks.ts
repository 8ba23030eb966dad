export type Block = { kind: "prose"; text: string } | { kind: "code"; language: string; text: string; closed: boolean };

/** Prose is cut once it is this long, at the next place where a cut changes nothing. */
const BLOCK_SIZE = 1500;

const FENCE = /^(\s*)(?:([-*+]|\d{1,9}[.)])\s+)?(`{3,}(?!.*`)|~{3,})\s*(\S*)/;
const CLOSING_FENCE = /^(\s*)(`{3,}|~{3,})\s*$/;
const LIST_ITEM = /^([-*+]|\d{1,9}[.)])(\s|$)/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const LINK_DEFINITION = /^\[[^\]^]+\]:\s*\S+(\s+["'(].*["')])?\s*$/;

/**
 * Cuts Markdown into blocks that render alone, so that a growing reply parses only its last one and a long one
 * only those in view.
 *
 * Laws: the blocks render as the whole does, unless one list, table or paragraph is several times `size`; and more
 * lines change only the last block, unless they define a link.
 */
export function splitBlocks(markdown: string, size: number = BLOCK_SIZE): Block[] {
  const lines = markdown.split(/\r?\n/);
  const blocks: Block[] = [];
  const definitions: string[] = [];
  let prose = "";
  let tableHead = "";
  let nestedFence: string | null = null;

  function cut(): void {
    if (prose.trim()) blocks.push({ kind: "prose", text: prose });
    prose = "";
  }

  for (let index = 0; index < lines.length; index++) {
    let line = lines[index] ?? "";
    if (nestedFence) {
      if (closes(line, nestedFence, Number.POSITIVE_INFINITY)) nestedFence = null;
      prose += `${line}\n`;
      continue;
    }

    const [, indent, bullet, fence, language = ""] = FENCE.exec(line) ?? [];
    if (fence && !indent && !bullet) {
      cut();
      const first = index + 1;
      do index++;
      while (index < lines.length && !closes(lines[index] ?? "", fence, 3));
      const closed = index < lines.length;
      const text = lines.slice(first, index).join("\n");
      blocks.push({ kind: "code", language, text: closed ? text : text.replace(/\n$/, ""), closed });
      tableHead = "";
      continue;
    }

    const previous = lines[index - 1] ?? "";
    if (!line.trim()) tableHead = "";
    else if (TABLE_RULE.test(line)) tableHead = `${previous}\n${line}\n`;
    else if (prose.length >= lengthToCutAt(line, previous, size)) {
      cut();
      prose = tableHead;
    }
    while (line.length > size * 8) {
      const end = line.lastIndexOf(" ", size * 4) + 1 || size * 4;
      prose += line.slice(0, end);
      line = line.slice(end);
      cut();
    }
    if (LINK_DEFINITION.test(line)) definitions.push(line);
    nestedFence = fence ?? null;
    prose += `${line}\n`;
  }
  cut();

  if (definitions.length === 0) return blocks;
  const shared = `\n${definitions.join("\n")}\n`;
  return blocks.map((block) => (block.kind === "prose" ? { ...block, text: block.text + shared } : block));
}

function closes(line: string, fence: string, deepestIndent: number): boolean {
  const [, indent = "", marks] = CLOSING_FENCE.exec(line) ?? [];
  return marks?.startsWith(fence) === true && indent.length <= deepestIndent;
}

/** The more a cut before this line would show, the longer the block must be to deserve it. */
function lengthToCutAt(line: string, previous: string, size: number): number {
  if (/^\s/.test(line)) return size * 8;
  if (LIST_ITEM.test(line)) return size * 3;
  return previous.trim() ? size * 4 : size;
}
