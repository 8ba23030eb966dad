import { FolderCheck } from "lucide-react";
import type { ReactNode } from "react";
import { call, type MovedProject } from "../../api";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { countOf, formatAge } from "../../kit/format";
import { EmptyState, ErrorState, Loading } from "../../kit/states";
import { showToast } from "../../kit/toast";
import { useAnswer } from "../../kit/useAnswer";
import { useAttempt } from "../../kit/useAttempt";
import styles from "./dialogs.module.css";

export function RelinkDialog({ workspace, onClose }: { workspace: string; onClose(): void }): ReactNode {
  const { value: projects, error, reload } = useAnswer("sessions.moved", { workspace });
  const { busy, failure, run, cancel } = useAttempt(onClose);

  async function relink({ path }: MovedProject, ticket: string): Promise<void> {
    const { sessions } = await call("sessions.relink", { workspace, from: path, ticket });
    showToast({ message: `Relinked ${countOf(sessions, "session")}`, detail: `From ${path}` });
  }

  function close(): void {
    cancel();
    onClose();
  }

  return (
    <Dialog
      open
      onClose={close}
      footer={busy && <Button onClick={close}>Cancel</Button>}
      title="Relink a moved project"
      description="If this folder was moved or renamed, choose where it used to be. Those sessions become this folder's, and their Undo acts on the files here."
    >
      {error ? (
        <ErrorState error={error} onRetry={reload} />
      ) : !projects ? (
        <Loading />
      ) : projects.length === 0 ? (
        <EmptyState icon={FolderCheck} title="No project has moved">
          Every folder that has sessions is still in its place.
        </EmptyState>
      ) : (
        <ul className={styles.projects} aria-label="Folders that are gone">
          {projects.map((project) => (
            <li key={project.path} className={styles.project}>
              <div>
                <code>{project.path}</code>
                <p className={styles.facts}>
                  {countOf(project.sessions, "session")} · {formatAge(project.updated)}
                  {project.likely && " · looks like this folder"}
                </p>
              </div>
              <Button
                variant={project.likely ? "primary" : "secondary"}
                aria-label={`Relink ${project.path}`}
                disabled={busy}
                onClick={() => run((ticket) => relink(project, ticket))}
              >
                Relink
              </Button>
            </li>
          ))}
        </ul>
      )}
      {busy && <Loading label="Relinking…" />}
      {failure}
    </Dialog>
  );
}
