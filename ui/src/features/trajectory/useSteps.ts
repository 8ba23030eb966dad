import { useEffect, useRef, useState } from "react";
import { call, type Notice, onConnection, onNotice, type Steps, toWireError, type WireError } from "../../api";
import { coalesce } from "../../kit/coalesce";

/** The least time between two readings, however fast events come. */
const PACE_MS = 120;

export interface LiveSteps {
  /** It stays after a failure. */
  value: Steps | null;
  error: WireError | null;
  reload(): void;
}

function merged(known: Steps, later: Steps, fromRound: number): Steps {
  const earlier = ({ round }: { round: number }): boolean => round < fromRound;
  return {
    session: later.session,
    rounds: [...known.rounds.filter(earlier), ...later.rounds],
    steps: [...known.steps.filter(earlier), ...later.steps],
  };
}

/** A subagent is known by its steps, so one that has none yet is told by its parent's running. */
function concerns(notice: Notice & { type: "event" }, { session, steps }: Steps): boolean {
  const { event } = notice;
  if (event.session === session.id || steps.some((step) => step.subagent === event.session)) return true;
  return session.running && notice.workspace === session.workspace && event.type === "reply";
}

/** A session's steps, kept up to date while they are `shown`. The session must not change. */
export function useSteps(session: string, shown: boolean): LiveSteps {
  const [state, setState] = useState<Omit<LiveSteps, "reload">>({ value: null, error: null });
  const reloader = useRef(() => {});

  useEffect(() => {
    if (!shown) return;
    let wanted = true;
    let known: Steps | null = null;
    let everything = true;
    const refresh = coalesce(async () => {
      if (!wanted) return;
      const from_round = everything ? undefined : known?.rounds.at(-1)?.round;
      everything = false;
      try {
        const read = await call("trajectory.steps", { session, from_round });
        known = known && from_round !== undefined ? merged(known, read, from_round) : read;
        if (wanted) setState({ value: known, error: null });
      } catch (thrown) {
        everything = true;
        if (wanted) setState(({ value }) => ({ value, error: toWireError(thrown) }));
      }
      await new Promise((resolve) => setTimeout(resolve, PACE_MS));
    });
    function reload(): void {
      everything = true;
      refresh();
    }
    const endings = [
      onConnection((connection) => connection === "connected" && reload()),
      onNotice((notice) => {
        if (notice.type === "lagged" || notice.type === "sessions_relinked") reload();
        if (notice.type !== "event" || (known && !concerns(notice, known))) return;
        // A typed command may end rounds after the one in which it began.
        if (notice.event.type === "checkpoint_restored" || notice.event.type === "typed_end") reload();
        else refresh();
      }),
    ];
    reloader.current = reload;
    refresh();
    return () => {
      wanted = false;
      for (const end of endings) end();
    };
  }, [session, shown]);

  return { ...state, reload: () => reloader.current() };
}
