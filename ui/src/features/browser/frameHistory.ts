import { useEffect, useEffectEvent } from "react";

/*
 * A frame of another origin tells nothing of its links, but they join the history of Belay's page, whose Back so
 * steps back within the frame. A mark is pushed as a frame appears, and a step that passes it has run out of links.
 * An entry with no state is the frame's own: WebKit drops Belay's state from one that the frame's script pushes.
 */

/** Entries below the first mark, so that steps which are under way together cannot leave Belay's page. */
const CUSHION = 3;
/** The entry below the cushion, from which there is no step back. */
const FLOOR = "floor";
const LEAST_PAUSE_MS = 150;

let lastStep = Number.NEGATIVE_INFINITY;

export function stepBack(): void {
  const now = performance.now();
  if (now - lastStep < LEAST_PAUSE_MS || history.state?.frame === FLOOR) return;
  lastStep = now;
  history.back();
}

/** For as long as a frame is mounted. `onPassed` is called when Back goes beyond its first page. */
export function useFrameHistory(onPassed: () => void): void {
  const passed = useEffectEvent(onPassed);
  useEffect(() => {
    const mark = performance.timeOrigin + performance.now();
    if (!history.state?.frame) history.replaceState({ frame: FLOOR }, "");
    const missing = history.state.frame === FLOOR ? CUSHION : 0;
    for (let count = 0; count < missing; count++) history.pushState({ frame: "cushion" }, "");
    history.pushState({ frame: mark }, "");
    function hear(): void {
      if (history.state && history.state.frame !== mark) passed();
    }
    addEventListener("popstate", hear);
    return () => removeEventListener("popstate", hear);
  }, []);
}
