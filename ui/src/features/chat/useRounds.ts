import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call, onNotice, toWireError, type WireError } from "../../api";
import { showToast } from "../../kit/toast";
import { readDraft } from "./composer/drafts";

export interface Sender {
  sending: boolean;
  /** Why the latest prompt of this session was not taken. */
  error: WireError | null;
  /** Gives the round's session, or null when it did not start. */
  start(prompt: string): Promise<string | null>;
}

/** Starts rounds, and notices those that another process starts in this workspace. */
export function useRounds(workspace: string, session: string | null, show: (session: string) => void): Sender {
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState<{ session: string | null; error: WireError } | null>(null);
  const inFlight = useRef(false);
  const lastStarted = useRef("");

  const startedElsewhere = useEffectEvent((other: string, round: number, prompt: string) => {
    if (other === session || inFlight.current || lastStarted.current === `${other}/${round}`) return;
    if (session === null && !readDraft(null).trim()) show(other);
    else {
      const action = { label: "Show", run: () => show(other) };
      showToast({ message: "A round started in another session", detail: prompt.slice(0, 120), action });
    }
  });

  useEffect(
    () =>
      onNotice((notice) => {
        if (notice.type !== "event" || notice.workspace !== workspace || notice.event.type !== "round_start") return;
        startedElsewhere(notice.event.session, notice.event.round, notice.event.prompt);
      }),
    [workspace],
  );

  async function start(prompt: string): Promise<string | null> {
    if (inFlight.current) return null;
    inFlight.current = true;
    setSending(true);
    setFailure(null);
    try {
      const started = await call("rounds.start", {
        workspace,
        session: session ?? undefined,
        prompt,
        approvals: "ask",
      });
      lastStarted.current = `${started.session}/${started.round}`;
      return started.session;
    } catch (thrown) {
      setFailure({ session, error: toWireError(thrown) });
      return null;
    } finally {
      inFlight.current = false;
      setSending(false);
    }
  }

  return { sending, error: failure?.session === session ? failure.error : null, start };
}
