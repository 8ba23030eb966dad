import { useEffect } from "react";
import type { Event, WireError } from "../../../api";
import { useAnswer } from "../../../kit/useAnswer";

/** A row that is scrolled back to has its height at once. An entry goes when its session is closed. */
const wholes = new WeakMap<Event, Event>();

export interface Whole<Kind> {
  /** Null while it loads. */
  event: Kind | null;
  error: WireError | null;
  reload(): void;
}

/** An event with all that a brief page left out of it. */
export function useWhole<Kind extends Event>(given: Kind | null): Whole<Kind> {
  const known = given?.abridged ? wholes.get(given) : given;
  const wanted = given && !known ? { session: given.session, sequence: given.sequence } : null;
  const { value, error, current, reload } = useAnswer("sessions.event", wanted);
  const loaded = value?.sequence === given?.sequence ? value : null;
  useEffect(() => {
    if (given && loaded) wholes.set(given, loaded);
  }, [given, loaded]);
  return { event: (known ?? loaded) as Kind | null, error: current ? error : null, reload };
}
