import { type ReactNode, useRef, useState } from "react";
import { call, toWireError, type WireError } from "../api";
import { Sentence } from "./Sentence";
import styles from "./states.module.css";
import { showError, showToast, showWireError } from "./toast";

export interface Attempt {
  busy: boolean;
  /** Why the latest try failed, to show in the dialog. */
  failure: ReactNode;
  run(work: (ticket: string) => Promise<unknown>): void;
  /** Cancels the call that was given the ticket, if it is still running. Any other outcome is then told in a toast. */
  cancel(): void;
}

/** A dialog's action, which closes it by succeeding. */
export function useAttempt(onDone: () => void): Attempt {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<WireError | null>(null);
  const ticket = useRef("");
  const cancelled = useRef(false);

  function succeed(): void {
    if (cancelled.current) showToast({ message: "It was too late to cancel", detail: "The work had been done." });
    onDone();
  }

  function fail(thrown: unknown): void {
    const failure = toWireError(thrown);
    if (cancelled.current && failure.code !== "cancelled") showWireError(failure);
    setError(failure);
    setBusy(false);
  }

  return {
    busy,
    failure: error && (
      <p className={styles.failure} role="alert">
        <Sentence>{`${error.message} ${error.hint}`}</Sentence>
      </p>
    ),
    run(work) {
      if (busy) return;
      setBusy(true);
      ticket.current = crypto.randomUUID();
      cancelled.current = false;
      work(ticket.current).then(succeed, fail);
    },
    cancel() {
      if (!busy) return;
      cancelled.current = true;
      call("calls.cancel", { ticket: ticket.current }).catch(showError);
    },
  };
}
