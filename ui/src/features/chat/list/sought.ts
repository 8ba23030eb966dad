import { create } from "zustand";
import type { ChatSpot } from "../../../kit/lineage";
import { useReplay } from "../../../kit/trajectory";
import { callsOf, type Transcript } from "../transcript/transcript";

/** Where the chat was asked to go. It waits here until that session's conversation is on screen. */
export const useSought = create<{ spot: ChatSpot | null }>(() => ({ spot: null }));

export function seekInChat(spot: ChatSpot | null): void {
  if (spot) useReplay.getState().replay?.leave();
  useSought.setState({ spot });
}

export interface Found {
  spot: ChatSpot;
  /** The row of the prompt, the call or the call's subagent. */
  key: string;
  /** The rows that have to be open for it to show. */
  opens: string[];
}

/** A call that the round does not have leads to the round's prompt. */
export function findSpot({ sections }: Transcript, spot: ChatSpot): Found | null {
  for (const section of sections) {
    const parts = section.kind === "fold" ? section.sections : [section];
    const round = parts.find((part) => part.kind === "round" && part.number === spot.round);
    if (round?.kind !== "round") continue;
    const call = callsOf(round).findLast((one) =>
      spot.subagent ? one.subagent?.session === spot.subagent : one.call.id === spot.call,
    );
    const key = call?.key ?? `${round.key}-prompt`;
    return { spot, key, opens: section === round ? [key] : [section.key, key] };
  }
  return null;
}

const FRAMES = { still: 3, most: 60 };

/** Brings a row that has just been drawn into sight, and gives it the focus. */
export function arriveAt(row: HTMLElement | null): void {
  if (!row) return;
  const focused = row.querySelector<HTMLElement>("[aria-expanded]") ?? row;
  focused.focus({ preventScroll: true });
  let [still, frames] = [0, 0];
  // The list moves as it measures the rows that come into sight, so this holds on until it has come to rest.
  const hold = (): void => {
    if (document.activeElement !== focused) return;
    const before = row.getBoundingClientRect().top;
    row.scrollIntoView({ block: "start" });
    still = Math.abs(row.getBoundingClientRect().top - before) < 1 ? still + 1 : 0;
    if (still < FRAMES.still && ++frames < FRAMES.most) requestAnimationFrame(hold);
  };
  hold();
}
