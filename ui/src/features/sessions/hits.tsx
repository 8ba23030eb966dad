import { Braces, type LucideIcon, MessageSquare, TextQuote } from "lucide-react";
import type { ReactNode } from "react";
import type { HitPlace, RecordHit } from "../../api";
import { openTrajectory } from "../../kit/trajectory";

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

/** At most `lead` characters stay before the match, so that a narrow row still shows it. */
export function Snippet({ hit: { snippet, start, end }, lead }: { hit: RecordHit; lead: number }): ReactNode {
  const before = [...snippet.slice(0, start).trimStart()];
  return (
    <>
      {before.length > lead ? `…${before.slice(1 - lead).join("")}` : before.join("")}
      <mark>{snippet.slice(start, end)}</mark>
      {snippet.slice(end)}
    </>
  );
}
