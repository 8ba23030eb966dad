import type { Parser } from "@lezer/common";
import { loadLanguage } from "../syntax";
import { Colours } from "./colours";
import { type Layout, layOut, type SideName } from "./layout";
import { type DiffSource, endingsDiffer, notesOn, showsLines } from "./notes";

/** One file's diff, ready to draw. */
export interface DiffDocument {
  source: DiffSource;
  notes: readonly string[];
  /** It has no runs when there are no lines to show. */
  layout: Layout;
  colours: Record<SideName, Colours>;
  /** Changed lines name their endings, as these may be all that differs. */
  namesEndings: boolean;
}

/** Null for a language that is unknown or fails to load: the diff is right without colour. */
export async function parserFor(path: string): Promise<Parser | null> {
  const support = await loadLanguage(path).catch(() => null);
  return support?.language.parser ?? null;
}

/** `previous` lends its parsed texts, which keeping or undoing a hunk leaves as they are. */
export function createDocument(source: DiffSource, parser: Parser | null, previous?: DiffDocument): DiffDocument {
  const layout = showsLines(source)
    ? layOut(source.old.text ?? "", source.new.text ?? "", source.hunks)
    : layOut("", "", []);
  const coloursOf = (side: SideName): Colours =>
    previous && previous.layout.runs.length > 0 && previous.source[side].text === source[side].text
      ? previous.colours[side]
      : new Colours(parser, layout.lines[side]);
  return {
    source,
    notes: notesOn(source),
    layout,
    colours: { old: coloursOf("old"), new: coloursOf("new") },
    namesEndings: endingsDiffer(source) || source.new.line_ending === "mixed",
  };
}
