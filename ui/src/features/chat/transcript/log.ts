import type { Event } from "../../../api";
import { applyEvents } from "./reduce";
import { emptyTranscript, isTransient, type Transcript } from "./transcript";

/** The events that a transcript was made of, in order. An earlier page and a replay both make it anew from them. */
export type Log = readonly Event[];

function replaces(event: Event, piece: Event): boolean {
  if (piece.type === "call_output") return event.type === "call_end" && event.call === piece.call;
  return event.type === "reply";
}

/** Skips what the log has already, and drops the pieces of what has ended, as the record does. */
export function extendLog(log: Log, events: readonly Event[]): Log {
  const longer = [...log];
  for (const event of events.toSorted((first, second) => first.sequence - second.sequence)) {
    if (event.sequence > (longer.at(-1)?.sequence ?? 0)) longer.push(event);
  }
  const endings = longer.slice(log.length).filter(({ type }) => type === "reply" || type === "call_end");
  if (endings.length === 0) return longer;
  const isReplaced = (piece: Event): boolean =>
    endings.some((ending) => ending.sequence > piece.sequence && replaces(ending, piece));
  return longer.filter((event) => !isTransient(event) || !isReplaced(event));
}

export interface Past {
  log: Log;
  moment: number;
  transcript: Transcript;
}

/** The transcript of the events up to a sequence number. Going forward from `before` costs only the events between. */
export function pastAt(log: Log, moment: number, before: Past | null): Past {
  const base = before && before.log[0] === log[0] && before.moment <= moment ? before.transcript : emptyTranscript;
  const between = log.filter(({ sequence }) => sequence > base.sequence && sequence <= moment);
  return { log, moment, transcript: applyEvents(base, between) };
}
