import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Problem } from "../task";

/** Someone else's work that is part of a package. */
export interface Component {
  name: string;
  version: string;
  /** An SPDX expression. */
  license: string;
  /** They stand for the holder of the copyright, whom a standard text leaves open. */
  authors?: string[];
  /** Where its source can be had. */
  source: string;
  /** Its own licence and notice files. */
  texts: string[];
}

const NOTICE_FILE = /^(licen[cs]e|unlicense|copying|copyright|notice)([-_.].*)?$/i;
const CODE_FILE = /\.(rs|c|h|[cm]?[jt]s|json|toml|spdx|map)$/i;
const NOT_SHIPPED = /^(node_modules|tests?|benches|examples?|fuzz|\..*)$/;

/** Folders count too, as a crate may carry a C library with a licence of its own. */
export function noticeTexts(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => a.name.localeCompare(b.name, "en"))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return NOT_SHIPPED.test(entry.name) ? [] : noticeTexts(path);
      return NOTICE_FILE.test(entry.name) && !CODE_FILE.test(entry.name) ? [readFileSync(path, "utf8")] : [];
    });
}

/** Each text stands once, under all that share it. A component with none gets the standard text of its licences. */
export function writeNotices(components: Component[], standardText: (id: string) => string | undefined): string {
  const byText = new Map<string, { text: string; holders: Set<string> }>();
  const sorted = components.toSorted((a, b) => title(a).localeCompare(title(b), "en"));
  for (const component of sorted) {
    const ids = component.license.split(/[\s()/]+/).filter(Boolean);
    const texts = component.texts.length > 0 ? component.texts : ids.flatMap((id) => standardText(id) ?? []);
    if (texts.length === 0) throw new Problem(`${title(component)} has no licence that is known, so it cannot ship.`);
    for (const text of texts) {
      const words = text.trim().replace(/\s+/g, " ");
      const entry = byText.get(words) ?? { text: text.replaceAll("\r\n", "\n").trimEnd(), holders: new Set() };
      const authors = component.texts.length === 0 && component.authors?.join(", ");
      entry.holders.add(authors ? `${title(component)}, by ${authors}` : title(component));
      byText.set(words, entry);
    }
  }
  const rule = "=".repeat(80);
  return [
    "Belay includes the following works. All the licence files that they come with follow this list, also those",
    "of an alternative licence, and of parts that are not compiled into Belay.\n",
    ...sorted.map((component) => `${title(component)} (${component.license || "see its text"}) ${component.source}`),
    ...[...byText.values()].map(({ text, holders }) => `\n${rule}\n${[...holders].join("\n")}\n${rule}\n\n${text}`),
    "",
  ].join("\n");
}

function title({ name, version }: Component): string {
  return `${name} ${version}`;
}
