import { type ReactNode, useEffect, useState } from "react";
import { call, type Session, toWireError, type WireError } from "../../api";
import { Button } from "../../kit/Button";
import { useCommands } from "../../kit/commands";
import { Dialog } from "../../kit/Dialog";
import { countOf } from "../../kit/format";
import { Sentence } from "../../kit/Sentence";
import { askToDelete, useDeletion } from "./deletion";
import styles from "./SessionList.module.css";
import type { Sessions } from "./useSessions";

/** The question before a session is deleted, and its command. Neither needs the list to be open. */
export function DeleteSessionHost({ sessions, selected }: { sessions: Sessions; selected: string | null }): ReactNode {
  const find = (id: string | null | undefined): Session | undefined => sessions.list?.find((one) => one.id === id);
  const open = find(selected);
  const doomed = find(useDeletion().session?.id);
  useCommands(open ? [{ id: "session.delete", title: "Delete Session…", run: () => askToDelete(open) }] : []);
  useEffect(() => () => askToDelete(null), []);
  return doomed && <DeleteDialog key={doomed.id} session={doomed} onClose={() => askToDelete(null)} />;
}

function DeleteDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const [deleting, setDeleting] = useState(false);
  const [failure, setFailure] = useState<WireError | null>(null);

  function remove(): void {
    setDeleting(true);
    call("sessions.delete", { session: session.id }).then(onClose, (thrown) => {
      setFailure(toWireError(thrown));
      setDeleting(false);
    });
  }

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
          {failure && (
            <p className={styles.failure} role="alert">
              <Sentence>{`${failure.message} ${failure.hint}`}</Sentence>
            </p>
          )}
        </>
      }
      footer={
        <>
          <Button variant="ghost" onClick={onClose} data-autofocus>
            Cancel
          </Button>
          <Button variant="danger" disabled={deleting} onClick={remove}>
            Delete the session
          </Button>
        </>
      }
    />
  );
}
