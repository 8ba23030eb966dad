import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Step } from "../../../api";
import type { Axis } from "./axis";
import { useChosenStep } from "./useChosenStep";

export const SPEEDS = ["0.5", "1", "2", "8"] as const;
export type Speed = (typeof SPEEDS)[number];

export interface Player {
  /** Undefined only when there are no steps. */
  current: Step | undefined;
  /** Its place on the axis. */
  index: number;
  /** No step is chosen, so the latest is shown. */
  live: boolean;
  playing: boolean;
  speed: Speed;
  previous: Step | undefined;
  next: Step | undefined;
  /** It pauses. Without an id it does nothing. */
  choose(id: string | undefined): void;
  followLive(): void;
  togglePlay(): void;
  setSpeed(speed: Speed): void;
}

/** The place itself if the list has a row for it, or else the nearest whose step passes. */
function nearestListed(steps: readonly Step[], passed: ReadonlySet<Step>, place: number): number {
  const isListed = steps.some((step, at) => passed.has(step) && (at === place || step.parent === steps[place]?.id));
  if (isListed || passed.size === 0) return place;
  const before = steps.findLastIndex((step, at) => at < place && passed.has(step));
  const after = steps.findIndex((step, at) => at > place && passed.has(step));
  return after < 0 || (before >= 0 && place - before <= after - place) ? before : after;
}

/** Where the replay stands. It moves among the steps that pass the filters, and not while it is out of sight. */
export function usePlayer(session: string, axis: Axis, passed: ReadonlySet<Step>, shown: boolean): Player {
  const { steps } = axis;
  const [chosen, setChosen] = useChosenStep(session, steps);
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState<Speed>("1");
  if (playing && !shown) setPlaying(false);

  const { index, previous, next } = useMemo(() => {
    const found = steps.findIndex(({ id }) => id === chosen);
    const latest = steps.findLastIndex((step) => passed.has(step));
    const index = found >= 0 ? nearestListed(steps, passed, found) : latest >= 0 ? latest : steps.length - 1;
    return {
      index,
      previous: steps.findLast((step, place) => place < index && passed.has(step)),
      next: steps.find((step, place) => place > index && passed.has(step)),
    };
  }, [steps, passed, chosen]);

  function followLive(): void {
    setPlaying(false);
    setChosen(null);
  }

  const advance = useEffectEvent(() => (next ? setChosen(next.id) : followLive()));
  const wait = (axis.lengths[index] ?? 0) / Number(speed);
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => advance(), wait);
    return () => clearTimeout(timer);
  }, [playing, chosen, wait]);

  return {
    current: steps[index],
    index,
    live: chosen === null,
    playing,
    speed,
    previous,
    next,
    choose(id) {
      if (id === undefined) return;
      setPlaying(false);
      setChosen(id);
    },
    followLive,
    togglePlay() {
      if (!playing && !next) setChosen(steps.find((step) => passed.has(step))?.id ?? null);
      setPlaying(!playing);
    },
    setSpeed,
  };
}
