import type { Colour } from "./colours";
import type { Span } from "./rows";

export interface Piece {
  start: number;
  text: string;
  className: string | undefined;
  marked: boolean;
}

/** More characters than this are shown only on request, so that a minified file stays readable. */
export const longestLine = 1000;

/** The part of a line to show: all of it, or a stretch that takes in its first changed word. */
export function visiblePart(length: number, marks: readonly Span[]): Span {
  const start = Math.max(0, Math.min((marks[0]?.start ?? 0) - longestLine / 5, length - longestLine));
  return { start, end: Math.min(length, start + longestLine) };
}

/** Cuts a part of a line wherever its colour or its mark changes. Both lists are in order. */
export function cutIntoPieces(text: string, part: Span, colours: readonly Colour[], marks: readonly Span[]): Piece[] {
  const pieces: Piece[] = [];
  let colourIndex = 0;
  let markIndex = 0;
  for (let start = part.start; start < part.end; ) {
    while ((colours[colourIndex]?.end ?? Infinity) <= start) colourIndex++;
    while ((marks[markIndex]?.end ?? Infinity) <= start) markIndex++;
    const colour = colours[colourIndex];
    const mark = marks[markIndex];
    const end = Math.min(part.end, nextEdge(colour, start), nextEdge(mark, start));
    pieces.push({
      start,
      text: revealControls(text.slice(start, end)),
      className: colour && colour.start <= start ? colour.className : undefined,
      marked: mark !== undefined && mark.start <= start,
    });
    start = end;
  }
  return pieces;
}

function nextEdge(span: Span | undefined, from: number): number {
  if (!span) return Infinity;
  return span.start > from ? span.start : span.end;
}

/** Control and direction characters could make a change read as something that it is not. */
function revealControls(text: string): string {
  return text.replace(/[^\P{Cc}\t]|[\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}
