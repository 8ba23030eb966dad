import { useEffect, useMemo, useState } from "react";
import { call, type Event, type Session, toWireError, type WireError } from "../../api";
import { coalesce } from "../../kit/coalesce";
import { useNotices } from "../../kit/notices";

export interface Sessions {
  /** Null until the first answer. */
  list: Session[] | null;
  error: WireError | null;
  /** The sessions whose round waits for an approval. */
  waiting: ReadonlySet<string>;
  reload(): void;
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
]);

/** How far a running session's record has been read, and its calls that are still to be answered. */
interface Questions {
  after: number;
  calls: Set<string>;
}

async function readQuestions(session: string, questions: Questions): Promise<void> {
  for (const event of (await call("sessions.events", { session, after: questions.after })).events) {
    questions.after = event.sequence;
    if (event.type === "approval_asked") questions.calls.add(event.call);
    else if (event.type === "approval_decided" || event.type === "call_end") questions.calls.delete(event.call);
    else if (event.type === "round_end") questions.calls.clear();
  }
}

/** A workspace's sessions, kept up to date whichever process runs their rounds. */
export function useSessions(workspace: string): Sessions {
  const [state, setState] = useState<Omit<Sessions, "reload">>({ list: null, error: null, waiting: new Set() });

  const reload = useMemo(() => {
    const known = new Map<string, Questions>();
    return coalesce(async () => {
      try {
        const list = await call("sessions.list", { workspace });
        const waiting = new Set<string>();
        for (const { id } of list.filter((session) => session.running)) {
          const questions = known.get(id) ?? { after: 0, calls: new Set() };
          known.set(id, questions);
          await readQuestions(id, questions);
          if (questions.calls.size > 0) waiting.add(id);
        }
        setState({ list, waiting, error: null });
      } catch (thrown) {
        setState((before) => ({ ...before, error: toWireError(thrown) }));
      }
    });
  }, [workspace]);

  useEffect(reload, [reload]);
  useNotices((notice) => {
    const ours = notice.type === "event" && notice.workspace === workspace;
    const deleted = notice.type === "session_deleted" && notice.workspace === workspace;
    if (notice.type === "lagged" || deleted || (ours && CHANGES_THE_LIST.has(notice.event.type))) reload();
  });

  return { ...state, reload };
}
