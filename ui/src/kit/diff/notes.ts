import type { Hunk, LineEnding, Side } from "../../api";
import { formatBytes } from "../format";

/** Two versions of a path, and the hunks between them. */
export interface DiffSource {
  old: Side;
  new: Side;
  hunks: readonly Hunk[];
  coarse?: boolean;
}

const endingNames: Record<LineEnding, string> = { lf: "LF", crlf: "CRLF", mixed: "mixed" };

/** Such as "a link to src/main.rs". */
export function describeSide(side: Side): string {
  switch (side.kind) {
    case "absent":
      return "no file";
    case "text":
      return `a text file of ${formatBytes(side.bytes)}`;
    case "binary":
      return `a binary file of ${formatBytes(side.bytes)}`;
    case "image":
      return `an image of ${formatBytes(side.bytes)}`;
    case "link":
      return `a link to ${side.text ?? "an unknown target"}`;
    case "folder":
      return "a folder";
    case "not_covered":
      return "something that Undo does not cover";
  }
}

function hasLines(side: Side): boolean {
  return side.kind === "absent" || (side.kind !== "link" && side.text !== null);
}

export function showsLines(source: DiffSource): boolean {
  return source.hunks.length > 0 && hasLines(source.old) && hasLines(source.new);
}

export function showsImages(source: DiffSource): boolean {
  return source.old.image !== null || source.new.image !== null;
}

export function endingsDiffer({ old: before, new: after }: DiffSource): boolean {
  if (before.line_ending === null || after.line_ending === null) return false;
  // A text without any line break has no endings to speak of.
  return before.line_ending !== after.line_ending && [before, after].every(({ text }) => text?.includes("\n") ?? true);
}

/** Sentences for all that lines and images do not show. A diff with neither always has one. */
export function notesOn(source: DiffSource): string[] {
  const { old: before, new: after } = source;
  const notes: string[] = [];
  const content = showsLines(source) || showsImages(source) ? null : noteOnContent(source);
  if (content) notes.push(content);
  const mode = noteOnMode(before, after);
  if (mode) notes.push(mode);
  if (before.line_ending && after.line_ending && endingsDiffer(source)) {
    notes.push(`Line endings changed from ${endingNames[before.line_ending]} to ${endingNames[after.line_ending]}.`);
  }
  if (source.coarse)
    notes.push("This diff took too long to refine. It is correct, but its hunks are larger than needed.");
  if (notes.length === 0 && !showsLines(source) && !showsImages(source)) {
    notes.push(before.text === after.text ? "The content is the same." : "Only white space changed.");
  }
  return notes;
}

function noteOnContent({ old: before, new: after }: DiffSource): string | null {
  const tooLarge = [before, after].some((side) => side.kind === "text" && side.text === null);
  const suffix = tooLarge ? " It is too large to show." : "";
  if (before.kind === "absent" && after.kind === "absent") return "There is no file here, before or after.";
  if (before.kind === "absent") return `Created ${describeWhole(after)}.${suffix}`;
  if (after.kind === "absent") return `Deleted ${describeWhole(before)}.${suffix}`;
  if (before.kind !== after.kind) return `Changed from ${describeSide(before)} to ${describeSide(after)}.`;
  if (after.kind === "link") {
    return before.text === after.text ? null : `The link now points to ${after.text}, and no longer to ${before.text}.`;
  }
  if (after.kind === "text" && !tooLarge) return null;
  const sizes = `${formatBytes(before.bytes)} before, ${formatBytes(after.bytes)} after`;
  if (after.kind === "text") return `Too large to show: ${sizes}.`;
  return after.kind === "binary" || after.kind === "image" ? `Binary file: ${sizes}.` : null;
}

function describeWhole(side: Side): string {
  return side.kind === "text" && side.bytes === 0 ? "an empty file" : describeSide(side);
}

function noteOnMode(before: Side, after: Side): string | null {
  if (after.mode === null || after.kind === "link" || after.kind === "folder") return null;
  const executable = isExecutable(after.mode);
  if (before.kind === "absent") return executable ? `Executable, with mode ${after.mode}.` : null;
  if (before.mode === null || before.kind === "link" || before.mode === after.mode) return null;
  const change = `Mode changed from ${before.mode} to ${after.mode}`;
  if (executable === isExecutable(before.mode)) return `${change}.`;
  return `${change}: ${executable ? "now" : "no longer"} executable.`;
}

function isExecutable(mode: string): boolean {
  return (Number.parseInt(mode, 8) & 0o100) !== 0;
}
