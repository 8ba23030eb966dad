import { useDeferredValue, useEffect } from "react";
import { type ReplayMoment, useReplay } from "../../../kit/trajectory";
import type { Transcript } from "./transcript";
import { usePast } from "./usePast";
import type { FollowedSession } from "./useSession";

export interface Shown {
  /** Null while it loads. */
  transcript: Transcript | null;
  replay: ReplayMoment | null;
}

/** What the chat shows of a session: the present, or the moment at which its replay stands. */
export function useShown(session: string | null, { transcript, log, earlier }: FollowedSession): Shown {
  // Scrubbing does not wait for the chat.
  const latest = useDeferredValue(useReplay(({ replay }) => replay));
  const replay = latest?.session === session ? latest : null;
  const missing = replay && earlier && replay.round < earlier.before ? replay.round : null;
  useEffect(() => {
    if (missing !== null && !earlier?.error) earlier?.load(missing);
  }, [missing, earlier]);
  const past = usePast(log, transcript && replay && missing === null ? replay.moment : null);
  return { transcript: replay ? past : transcript, replay };
}
