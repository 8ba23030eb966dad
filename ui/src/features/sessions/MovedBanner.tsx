import { FolderSymlink } from "lucide-react";
import type { ReactNode } from "react";
import { Banner } from "../../kit/Banner";
import { Button } from "../../kit/Button";
import { countOf } from "../../kit/format";
import { useNotices } from "../../kit/notices";
import { useStored } from "../../kit/stored";
import { useAnswer } from "../../kit/useAnswer";
import { folderName } from "./hits";
import styles from "./SessionsSidebar.module.css";
import { ask } from "./store";

/** Offers the sessions of a folder that is gone and looks like this one. A failure shows in the dialog, if it is asked for. */
export function MovedBanner({ workspace }: { workspace: string }): ReactNode {
  const { value: projects, reload } = useAnswer("sessions.moved", { workspace });
  const [dismissed, setDismissed] = useStored<string[]>("sessions.moved.dismissed", []);
  useNotices((notice) => notice.type === "sessions_relinked" && reload());
  const project = projects?.find(({ likely, path }) => likely && !dismissed.includes(path));
  if (!project) return null;
  return (
    <div className={styles.moved}>
      <Banner
        icon={FolderSymlink}
        tone="note"
        title="Has this project moved?"
        detail={`A folder “${folderName(project.path)}” is gone, and left ${countOf(project.sessions, "session")}.`}
        compact
      >
        <Button variant="ghost" onClick={() => setDismissed([...dismissed, project.path])}>
          Dismiss
        </Button>
        <Button onClick={() => ask({ kind: "relink" })}>Relink…</Button>
      </Banner>
    </div>
  );
}
