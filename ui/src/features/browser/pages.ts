import { create } from "zustand";
import { readStored, useStored, writeStored } from "../../kit/stored";
import { readAddress } from "./address";

const TRAIL_KEY = "browser.trail";
const RECENT_KEY = "browser.recent";
const LONGEST_TRAIL = 20;
const MOST_RECENT = 5;
const NONE: string[] = [];

/** Each load gets a new frame, as a page of another origin cannot be told to reload. */
const useLoads = create<number>(() => 0);

export function reloadPage(): void {
  useLoads.setState((loads) => loads + 1, true);
}

/** Makes it the panel's page. It gives the reason when it does not. */
export function visitPage(address: string): string | null {
  const reading = readAddress(address, location);
  if ("complaint" in reading) return reading.complaint;
  const { url } = reading;
  const trail = readStored(TRAIL_KEY, NONE);
  if (trail.at(-1) !== url) writeStored(TRAIL_KEY, [...trail, url].slice(-LONGEST_TRAIL));
  const others = readStored(RECENT_KEY, NONE).filter((other) => other !== url);
  writeStored(RECENT_KEY, [url, ...others].slice(0, MOST_RECENT));
  reloadPage();
  return null;
}

/** Goes to the address before, and from the first to the empty panel. */
export function leavePage(): void {
  writeStored(TRAIL_KEY, readStored(TRAIL_KEY, NONE).slice(0, -1));
  reloadPage();
}

export function usePages(): { url: string | null; recent: string[]; load: number } {
  const [trail] = useStored(TRAIL_KEY, NONE);
  const [recent] = useStored(RECENT_KEY, NONE);
  const load = useLoads();
  const last = trail.at(-1);
  // Belay's own port may be another than when it was stored.
  return { url: last !== undefined && "url" in readAddress(last, location) ? last : null, recent, load };
}
