/** The unit of indentation that the lines use most: a tab, or the commonest step in spaces. */
export function detectIndentation(lines: Iterable<string>): string {
  const votes = new Map<string, number>();
  let previous = 0;
  for (const line of lines) {
    const depth = line.search(/[^ ]/);
    if (depth < 0) continue;
    const step = depth - previous;
    previous = depth;
    // A step of one is the star of a block comment.
    const unit = line.startsWith("\t") ? "\t" : step > 1 && step <= 8 ? " ".repeat(step) : null;
    if (unit) votes.set(unit, (votes.get(unit) ?? 0) + 1);
  }
  return [...votes].sort((first, second) => second[1] - first[1])[0]?.[0] ?? "  ";
}
