import { useEffect, useState } from "react";
import type { Step } from "../../../api";
import { readStored, writeStored } from "../../../kit/stored";

const KEY = "trajectory.chosen";
const MOST_SESSIONS = 30;

interface Choice {
  session: string;
  step: string;
  /** The session's latest round at the time. */
  round: number;
}

/** A step's id, or null to follow live. It outlasts the panel, unless the session has had a new round meanwhile. */
export function useChosenStep(session: string, steps: readonly Step[]): [string | null, (id: string | null) => void] {
  const round = steps.at(-1)?.round ?? 0;
  const [chosen, setChosen] = useState(() => {
    const choice = readStored<Choice[]>(KEY, []).find((one) => one.session === session && one.round === round);
    return steps.find(({ id }) => id === choice?.step)?.id ?? null;
  });

  useEffect(() => {
    const all = readStored<Choice[]>(KEY, []);
    const others = all.filter((one) => one.session !== session);
    if (chosen !== null) writeStored(KEY, [{ session, step: chosen, round }, ...others].slice(0, MOST_SESSIONS));
    else if (others.length < all.length) writeStored(KEY, others);
  }, [session, chosen, round]);

  return [chosen, setChosen];
}
