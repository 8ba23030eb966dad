const isEmpty = (value: unknown): boolean =>
  value === null || value === undefined || (typeof value === "object" && Object.keys(value).length === 0);

const indented = (text: string): string => text.replaceAll("\n", "\n  ");

/** A JSON value for people: a line for each name, with no brackets, quotes or escapes. */
export function outline(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  if (Array.isArray(value)) return value.map((item) => `- ${indented(outline(item))}`).join("\n");
  return Object.entries(value)
    .filter(([, part]) => !isEmpty(part))
    .map(([name, part]) => {
      const text = outline(part);
      return typeof part === "object" || text.includes("\n") ? `${name}:${indented(`\n${text}`)}` : `${name}: ${text}`;
    })
    .join("\n");
}
