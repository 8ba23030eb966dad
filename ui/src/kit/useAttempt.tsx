import { type ReactNode, useRef, useState } from "react";
import { call, toWireError, type WireError } from "../api";
import { Sentence } from "./Sentence";
import styles from "./states.module.css";
import { showError } from "./toast";

export interface Attempt {
  busy: boolean;
  /** Why the latest try failed, to show in the dialog. */
  failure: ReactNode;
  run(work: (ticket: string) => Promise<unknown>): void;
  /** Cancels the call that was given the ticket, if it is still running. */
  cancel(): void;
}

/** A dialog's action, which closes it by succeeding. */
export function useAttempt(onDone: () => void): Attempt {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<WireError | null>(null);
  const ticket = useRef("");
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
      work(ticket.current).then(onDone, (thrown) => {
        setError(toWireError(thrown));
        setBusy(false);
      });
    },
    cancel() {
      if (busy) call("calls.cancel", { ticket: ticket.current }).catch(showError);
    },
  };
}
