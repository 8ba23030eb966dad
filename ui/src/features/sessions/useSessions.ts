import { useEffect, useMemo, useState } from "react";
import type { Event, Session } from "../../api";
import { useNotices } from "../../kit/notices";
import { openShelves, type Shelves, type ShelvesState } from "./shelves";

export interface Sessions extends ShelvesState, Pick<Shelves, "readMore" | "reload"> {
  /** The newest that are not archived, in the list's order, and the one on screen. Null until they are known. */
  list: Session[] | null;
}

const CHANGES_THE_LIST = new Set<Event["type"]>([
  "round_start",
  "approval_asked",
  "approval_decided",
  "call_end",
  "round_end",
  "reviewed",
  "checkpoint_restored",
  "configured",
  "typed_start",
  "forked",
  "subagent_started",
  "subagent_ended",
]);

/** A workspace's sessions, kept up to date whichever process runs their rounds. */
export function useSessions(workspace: string, shown: string | null): Sessions {
  const [state, setState] = useState<ShelvesState>({ shelves: {}, known: new Map(), error: null });
  const source = useMemo(() => openShelves(workspace, setState), [workspace]);
  const unknown = shown !== null && !state.known.has(shown) ? shown : null;

  useEffect(() => {
    source.readMore("active");
  }, [source]);
  useEffect(() => {
    if (unknown !== null) source.refresh(unknown);
  }, [source, unknown]);

  function reload(): void {
    source.reload();
    if (shown !== null) source.refresh(shown);
  }

  useNotices((notice) => {
    if (notice.type === "lagged") reload();
    else if (notice.type === "sessions_relinked" && notice.workspace === workspace) reload();
    else if (notice.type === "session_deleted" && notice.workspace === workspace) source.forget(notice.session);
    else if (notice.type === "event" && notice.workspace === workspace && CHANGES_THE_LIST.has(notice.event.type)) {
      source.refresh(notice.event.session);
    }
  });

  const list = useMemo(() => {
    const active = state.shelves.active?.sessions ?? null;
    const own = shown !== null && state.known.get(shown);
    return active && own && !active.includes(own) ? [...active, own] : active;
  }, [state, shown]);
  return { ...state, list, readMore: source.readMore, reload };
}
