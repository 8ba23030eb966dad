import { type KeyboardEvent, memo, type PointerEvent, type ReactNode } from "react";
import type { Step } from "../../../api";
import { nameOf, type Tone, toneOf } from "../steps";
import { type Axis, nearest, placeOf } from "./axis";
import styles from "./Transport.module.css";
import type { Player } from "./usePlayer";

/** The drawing's own width. Marks that fall on one unit of it are drawn once. */
const WIDTH = 1000;
/** From the one drawn first to the one drawn on top. */
const TONES: readonly Tone[] = ["quiet", "command", "change", "error", "waiting"];
/** A round that has less of the axis than this gets no label, or no gap before it. */
const LABELLED = 0.07;
const PARTED = 0.01;

interface Props {
  axis: Axis;
  passed: ReadonlySet<Step>;
  player: Player;
}

export function Scrubber({ axis, passed, player }: Props): ReactNode {
  const { current, index } = player;

  function scrub({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    player.choose(nearest(axis, (clientX - left) / width, passed)?.id);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const targets: Record<string, () => Step | undefined> = {
      ArrowLeft: () => player.previous,
      ArrowDown: () => player.previous,
      ArrowRight: () => player.next,
      ArrowUp: () => player.next,
      Home: () => nearest(axis, 0, passed),
      End: () => nearest(axis, 1, passed),
      PageUp: () => axis.steps[axis.roundStarts.findLast((start) => start < index) ?? -1],
      PageDown: () => axis.steps[axis.roundStarts.find((start) => start > index) ?? -1],
    };
    const target = targets[event.key];
    if (target) player.choose(target()?.id);
    else if (event.key !== " ") return;
    else if (!event.repeat) player.togglePlay();
    event.preventDefault();
  }

  return (
    <div
      className={styles.scrubber}
      role="slider"
      tabIndex={0}
      aria-label="Replay"
      aria-valuemin={1}
      aria-valuemax={axis.steps.length}
      aria-valuenow={index + 1}
      aria-valuetext={current && `Step ${index + 1}, round ${current.round}: ${nameOf(current)} ${current.subject}`}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        scrub(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && scrub(event)}
    >
      <Track axis={axis} passed={passed} />
      <span className={styles.head} style={{ left: `${(100 * Math.round(WIDTH * placeOf(axis, index))) / WIDTH}%` }} />
    </div>
  );
}

/** One path for each colour, so that it has as many nodes for ten thousand steps as for ten. */
const Track = memo(function Track({ axis, passed }: Omit<Props, "player">): ReactNode {
  const { steps, edges, roundStarts } = axis;
  const marks = new Map(TONES.map((tone) => [tone, new Set<number>()]));
  for (const [index, step] of steps.entries()) {
    if (passed.has(step)) marks.get(toneOf(step))?.add(Math.round(WIDTH * placeOf(axis, index)));
  }
  const rounds = roundStarts.map((start, place) => {
    const left = edges[start] ?? 0;
    return { number: steps[start]?.round, left, width: (edges[roundStarts[place + 1] ?? -1] ?? 1) - left };
  });
  const lines = (places: Iterable<number>, top: number): string =>
    Array.from(places, (x) => `M${x} ${top}V${32 - top}`).join("");
  const gaps = rounds.filter(({ left, width }) => left > 0 && width >= PARTED).map(({ left }) => WIDTH * left);
  const labelled: typeof rounds = [];
  for (const round of rounds) {
    if (round.left - (labelled.at(-1)?.left ?? -1) >= LABELLED * (round.width < LABELLED ? 2 : 1)) labelled.push(round);
  }

  return (
    <>
      {labelled.map(({ number, left }, place) => (
        <span
          key={number}
          className={styles.round}
          style={{ left: `${100 * left}%`, right: `${100 * (1 - (labelled[place + 1]?.left ?? 1))}%` }}
        >
          <span>Round </span>
          {number}
        </span>
      ))}
      <svg
        className={styles.track}
        viewBox={`0 0 ${WIDTH} 32`}
        preserveAspectRatio="none"
        data-dense={passed.size > 120}
        aria-hidden
      >
        <path className={styles.gaps} d={lines(gaps, 0)} />
        {TONES.map((tone) => (
          <path key={tone} data-tone={tone} d={lines(marks.get(tone) ?? [], tone === "quiet" ? 14 : 9.5)} />
        ))}
      </svg>
    </>
  );
});
