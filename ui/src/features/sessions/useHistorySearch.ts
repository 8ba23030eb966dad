import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call, type RecordHit, toWireError, type WireError } from "../../api";
import { useNotices } from "../../kit/notices";

const PAGE = 50;
const MOST_AT_ONCE = 1000;
/** The first letters of a word are the costliest to search for, and are seldom what is wanted. */
const TYPING_PAUSE_MS = 120;

export interface HistoryQuery {
  /** Left out for every workspace. */
  workspace?: string;
  text: string;
}

interface Found {
  asked: string | null;
  /** What the hits are hits of. */
  text: string;
  hits: RecordHit[];
  next: number | null;
  error: WireError | null;
}

export interface HistorySearch extends Omit<Found, "asked"> {
  /** The hits are still those of an earlier query. */
  behind: boolean;
  readMore(): void;
  reload(): void;
}

const NOTHING: Found = { asked: null, text: "", hits: [], next: null, error: null };

/** The record's hits, newest first. They follow rounds that end and sessions that change. Null asks for nothing. */
export function useHistorySearch(query: HistoryQuery | null): HistorySearch {
  const [found, setFound] = useState(NOTHING);
  const reading = useRef<symbol | null>(null);
  const asked = query && JSON.stringify(query);
  const behind = asked !== null && found.asked !== asked;
  if (asked === null && found !== NOTHING) setFound(NOTHING);

  async function read(kept: RecordHit[], limit: number, before?: number): Promise<void> {
    if (!query) return;
    const attempt = Symbol();
    reading.current = attempt;
    const outcome = await call("trajectory.search", { ...query, limit, before }).then(
      ({ hits, next }) => ({ hits: [...kept, ...hits], next, error: null }),
      (thrown) => ({ hits: kept, next: before ?? null, error: toWireError(thrown) }),
    );
    if (reading.current !== attempt) return;
    reading.current = null;
    setFound({ asked, text: query.text, ...outcome });
  }

  const begin = useEffectEvent(() => void read([], PAGE));
  useEffect(() => {
    if (asked === null) return;
    const timer = setTimeout(() => begin(), TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      reading.current = null;
    };
  }, [asked]);

  const reload = (): void => void read([], behind ? PAGE : Math.min(MOST_AT_ONCE, Math.max(PAGE, found.hits.length)));
  useNotices((notice) => {
    const changed = notice.type === "event" && ["round_end", "configured"].includes(notice.event.type);
    if (changed || ["session_deleted", "sessions_relinked", "lagged"].includes(notice.type)) reload();
  });

  function readMore(): void {
    if (!behind && reading.current === null && found.next !== null) void read(found.hits, PAGE, found.next);
  }

  return { ...found, error: behind ? null : found.error, behind, readMore, reload };
}
