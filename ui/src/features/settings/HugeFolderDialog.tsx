import { type ReactNode, useState } from "react";
import { call, type WorkspaceInfo } from "../../api";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { showError } from "../../kit/toast";

/** Asks before Belay copies a huge folder. Left unanswered, it asks again when the folder is next opened. */
export function HugeFolderDialog({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  const [dismissed, setDismissed] = useState(false);
  const { path, coverage } = workspace;
  if (coverage.state !== "too_large" || dismissed) return null;

  const dismiss = (): void => setDismissed(true);
  const answer = (commands: boolean): unknown =>
    call("history.set_coverage", { workspace: path, commands }).then(dismiss, showError);

  return (
    <Dialog
      open
      onClose={dismiss}
      title="Cover all of this folder with Undo?"
      description={coverage.message}
      footer={
        <>
          <Button onClick={() => answer(true)}>Cover everything</Button>
          <Button variant="primary" onClick={() => answer(false)}>
            Cover file tools only
          </Button>
        </>
      }
    >
      To take back what a command changes, Belay first copies the folder, which takes time and disk space. Without the
      copy, Undo takes back only the agent's own edits. You can change this later in Settings.
    </Dialog>
  );
}
