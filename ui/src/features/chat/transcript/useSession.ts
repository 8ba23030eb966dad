import { useCallback, useEffect, useRef, useState } from "react";
import { call, onNotice } from "../../../api";
import { type Feed, type FeedSource, type FeedState, followSession } from "./feed";
import { emptyTranscript } from "./transcript";

/** A timer, because animation frames stop while the window is hidden. */
const BATCH_MS = 16;

const NO_SESSION: FeedState = { transcript: emptyTranscript, session: null, error: null };
const LOADING: FeedState = { transcript: null, session: null, error: null };

export function useSession(session: string | null): FeedState & { reload(): void } {
  const [latest, setLatest] = useState<{ session: string; state: FeedState } | null>(null);
  const feed = useRef<Feed | null>(null);

  useEffect(() => {
    if (session === null) return;
    const source: FeedSource = {
      load: (after) => call("sessions.events", { session, after }),
      onNotice,
      defer: (work) => setTimeout(work, BATCH_MS),
    };
    const following = followSession(session, source, (state) => setLatest({ session, state }));
    feed.current = following;
    return () => {
      following.close();
      feed.current = null;
      setLatest(null);
    };
  }, [session]);

  const reload = useCallback(() => feed.current?.reload(), []);
  if (session === null) return { ...NO_SESSION, reload };
  return { ...(latest?.session === session ? latest.state : LOADING), reload };
}
