import { type Layout, type Line, textOf, withoutEnding } from "../../../kit/diff/layout";

const mostQuotedLines = 40;
const longestQuotedLine = 300;
const signs = { unchanged: " ", added: "+", removed: "-" } as const;

/** "line 4", "lines 4-9", or "removed lines 4-9" when the new file has none of them. */
export function nameLines(lines: readonly Line[]): string {
  const present = lines.flatMap((line) => line.new ?? []);
  const numbers = present.length > 0 ? present : lines.flatMap((line) => line.old ?? []);
  const first = (numbers[0] ?? 0) + 1;
  const last = (numbers.at(-1) ?? 0) + 1;
  return `${present.length > 0 ? "" : "removed "}${first === last ? `line ${first}` : `lines ${first}-${last}`}`;
}

/** Markdown for the composer: where, a quote of the lines, and what the user said. */
export function formatComment(path: string, layout: Layout, lines: readonly Line[], comment: string): string {
  const quoted = lines.slice(0, mostQuotedLines).map((line) => {
    const text = withoutEnding(textOf(layout, line));
    // The expression counts code points, so the cut never splits one.
    const start = text.match(new RegExp(`^.{0,${longestQuotedLine}}`, "su"))?.[0] ?? "";
    return `${signs[line.kind]}${start}${start.length < text.length ? "…" : ""}`;
  });
  if (lines.length > quoted.length) quoted.push(` … and ${lines.length - quoted.length} more`);
  const quote = quoted.join("\n");
  const longestRun = Math.max(2, ...(quote.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return `In ${path}, ${nameLines(lines)}:\n${fence}diff\n${quote}\n${fence}\n${comment.trim()}`;
}
