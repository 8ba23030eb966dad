import type { Event, ListChanges } from "../../api";

export type ReviewScope =
  | { session: string; kind: "round"; round: number }
  | { session: string; kind: "session" }
  | { session: string; kind: "pending" };

export function reviewTitle(scope: ReviewScope): string {
  if (scope.kind === "round") return `Round ${scope.round} changes`;
  return scope.kind === "session" ? "Session changes" : "Pending changes";
}

export function roundOf(scope: ReviewScope): number | undefined {
  return scope.kind === "round" ? scope.round : undefined;
}

export function scopeKey(scope: ReviewScope): string {
  return `${scope.session} ${roundOf(scope) ?? scope.kind}`;
}

export function selectionOf(scope: ReviewScope): ListChanges {
  return { session: scope.session, round: roundOf(scope), pending_only: scope.kind === "pending" };
}

/** Whether the event may have altered the scope's changes or their state. */
export function affects(event: Event, scope: ReviewScope): boolean {
  if (event.session !== scope.session) return false;
  const round = roundOf(scope);
  switch (event.type) {
    case "call_end":
    case "round_end":
      return round === undefined || round === event.round;
    case "reviewed":
    case "checkpoint_restored":
      return true;
    default:
      return false;
  }
}
