import { Braces, type LucideIcon, MessageSquare, TextQuote } from "lucide-react";
import type { ReactNode } from "react";
import type { HitPlace, RecordHit } from "../../api";
import { openTrajectory } from "../../kit/trajectory";
import { leadIn } from "./leadIn";

const ICONS: Record<HitPlace, LucideIcon> = { message: MessageSquare, arguments: Braces, result: TextQuote };

/** A step's id is its own only within its session. */
export const keyOfHit = ({ session, step }: RecordHit): string => `${session}/${step}`;

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export function openHit({ session, step, place }: RecordHit, text: string): void {
  openTrajectory({ session, step, found: { text, place } });
}

export function placeOf({ place, tool }: RecordHit): string {
  return place === "message" ? "In a message" : `In the ${place} of ${tool ?? "a command"}`;
}

/** Its session, and its folder unless that is the open one. */
export function sourceOf(hit: RecordHit, workspace: string): string {
  const folder = hit.workspace !== workspace && folderName(hit.workspace);
  return [folder, hit.title, hit.archived && "archived"].filter(Boolean).join(" · ");
}

export function HitIcon({ hit }: { hit: RecordHit }): ReactNode {
  const Icon = ICONS[hit.place];
  return <Icon size={14} color="var(--muted)" role="img" aria-label={placeOf(hit)} />;
}

/** `room` is about how many characters the row shows. */
export function Snippet({ hit: { snippet, start, end }, room }: { hit: RecordHit; room: number }): ReactNode {
  return (
    <>
      {leadIn(snippet.slice(0, start), snippet.slice(start), room)}
      <mark>{snippet.slice(start, end)}</mark>
      {snippet.slice(end)}
    </>
  );
}
