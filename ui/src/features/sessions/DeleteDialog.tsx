import type { ReactNode } from "react";
import { call, type Session } from "../../api";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { countOf } from "../../kit/format";
import styles from "./dialogs.module.css";
import { useAttempt } from "./useAttempt";

export function DeleteDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const { busy, failure, run } = useAttempt(onClose);
  const remove = (): void => run(() => call("sessions.delete", { session: session.id }));
  return (
    <Dialog
      open
      onClose={onClose}
      title={`Delete “${session.title}”?`}
      description={
        <>
          <p>Its conversation is deleted for good. Its changes stay in your files, and can no longer be undone.</p>
          {session.pending_files > 0 && (
            <p className={styles.caution}>You have not reviewed {countOf(session.pending_files, "file")} of them.</p>
          )}
          {failure}
        </>
      }
      footer={
        <>
          <Button variant="ghost" onClick={onClose} data-autofocus>
            Cancel
          </Button>
          <Button variant="danger" disabled={busy} onClick={remove}>
            Delete the session
          </Button>
        </>
      }
    />
  );
}
