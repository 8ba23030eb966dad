import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { call, onNotice, type WireError } from "../../../api";
import { paced } from "../../../kit/paced";
import { type Feed, type FeedSource, type FeedState, followSession, UNLOADED } from "./feed";
import { emptyTranscript } from "./transcript";

/** A timer, because animation frames stop while the window is hidden. */
const BATCH_MS = 16;
/** A long stream is drawn this often, which still reads as flowing. */
const STREAM_MS = 50;

const NO_SESSION: FeedState = { ...UNLOADED, transcript: emptyTranscript };

/** The rounds that are not loaded yet. */
export interface Earlier {
  /** The first round that is. */
  before: number;
  error: WireError | null;
  load: Feed["loadEarlier"];
}

export interface FollowedSession extends Omit<FeedState, "earlier"> {
  earlier: Earlier | null;
  reload(): void;
  shorten(): void;
}

export function useSession(session: string | null): FollowedSession {
  const [latest, setLatest] = useState<{ session: string; state: FeedState } | null>(null);
  const feed = useRef<Feed | null>(null);

  useEffect(() => {
    if (session === null) return;
    let deferred: () => void;
    const runDeferred = paced(() => deferred(), STREAM_MS);
    const source: FeedSource = {
      load: (part) => call("sessions.events", { session, brief: true, ...part }),
      onNotice,
      defer(work) {
        deferred = work;
        setTimeout(runDeferred, BATCH_MS);
      },
    };
    const following = followSession(session, source, (state) => setLatest({ session, state }));
    feed.current = following;
    return () => {
      following.close();
      feed.current = null;
      setLatest(null);
    };
  }, [session]);

  const state = session === null ? NO_SESSION : latest?.session === session ? latest.state : UNLOADED;
  const reload = useCallback(() => feed.current?.reload(), []);
  const shorten = useCallback(() => feed.current?.shorten(), []);
  const earlier = useMemo(
    () => state.earlier && { ...state.earlier, load: (round?: number) => feed.current?.loadEarlier(round) },
    [state.earlier],
  );
  return { ...state, earlier, reload, shorten };
}
