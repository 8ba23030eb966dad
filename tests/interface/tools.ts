import { choices, type Shape, type Surface } from "./shape";

/** From the text of `docs/tool-reference.md`, which a Rust test holds to the registry's schemas. */
export function toolsIn(reference: string): Surface {
  const sections = reference.split(/^## `/m).slice(1);
  return Object.fromEntries(sections.map((section) => [`tool ${section.split("`", 1)}`, argumentsIn(section)]));
}

function argumentsIn(text: string): Shape {
  const lines = text.matchAll(/^- `(\w+)`(\\\*)? \((.*?)\).*((?:\n {2}.*)*)/gm);
  const fields = [...lines].map(([, name, required, kind = "", inner = ""]) => [
    `${name}${required ? "" : "?"}`,
    shapeOf(kind, inner.replaceAll("\n  ", "\n")),
  ]);
  return { fields: Object.fromEntries(fields) };
}

function shapeOf(kind: string, inner: string): Shape {
  if (kind.startsWith("`")) return choices(kind.replaceAll("`", "").split(", "));
  const item = kind.match(/^list of (\w+)s$/)?.[1];
  if (item) return { list: item === "object" ? argumentsIn(inner) : item };
  return kind || "unknown";
}
