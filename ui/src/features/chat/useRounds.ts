import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call, type Mode, onNotice, toWireError, type WireError } from "../../api";
import { flushBuffers } from "../../kit/buffers";
import { showError, showToast } from "../../kit/toast";
import { readDraft } from "./composer/drafts";
import type { SessionSetup } from "./setup/useSetup";

/** Each way of sending gives the session that took the text, or null when none did. */
export interface Sender {
  sending: boolean;
  /** Why the latest text of this session was not taken. */
  failure: { text: string; error: WireError } | null;
  start(prompt: string, mode?: Mode): Promise<string | null>;
  runTyped(text: string): Promise<string | null>;
}

/** Starts rounds and typed commands, and notices the rounds that another process starts in this workspace. */
export function useRounds(
  workspace: string,
  session: string | null,
  setup: SessionSetup,
  show: (session: string) => void,
): Sender {
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState<{ session: string | null; text: string; error: WireError } | null>(null);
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

  async function send(text: string, work: () => Promise<string>): Promise<string | null> {
    if (inFlight.current) return null;
    inFlight.current = true;
    setSending(true);
    setFailure(null);
    try {
      await setup.settled();
      return await work();
    } catch (thrown) {
      setFailure({ session, text, error: toWireError(thrown) });
      return null;
    } finally {
      inFlight.current = false;
      setSending(false);
    }
  }

  async function start(prompt: string, mode: Mode | undefined): Promise<string> {
    const request = { workspace, session: session ?? undefined, prompt, ...setup.unsent };
    const started = await call("rounds.start", { ...request, ...(mode && { mode }), approvals: "ask" });
    lastStarted.current = `${started.session}/${started.round}`;
    return started.session;
  }

  async function runTyped(text: string): Promise<string> {
    await flushBuffers();
    if (!setup.unsent) return (await call("typed.run", { workspace, session: session ?? undefined, text })).session;
    // The command must see the chosen agent and mode, and one that fails must leave no session behind.
    const { id } = await call("sessions.configure", { workspace, ...setup.unsent });
    try {
      return (await call("typed.run", { workspace, session: id, text })).session;
    } catch (thrown) {
      await call("sessions.delete", { session: id }).catch(showError);
      throw thrown;
    }
  }

  return {
    sending,
    failure: failure?.session === session ? failure : null,
    start: (prompt, mode) => send(prompt, () => start(prompt.trim(), mode)),
    runTyped: (text) => send(text, () => runTyped(text)),
  };
}
