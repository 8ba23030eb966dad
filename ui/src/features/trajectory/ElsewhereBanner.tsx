import { FolderOpen, FolderSymlink } from "lucide-react";
import type { ReactNode } from "react";
import type { Session } from "../../api";
import { Banner } from "../../kit/Banner";
import { Button } from "../../kit/Button";
import { currentCommands } from "../../kit/commands";
import { showError } from "../../kit/toast";
import { useAnswer } from "../../kit/useAnswer";

interface Props {
  session: Session;
  /** The one that is open. */
  workspace: string;
  onOpenWorkspace(path: string): Promise<void>;
}

function askToRelink(): void {
  const command = currentCommands().find(({ id }) => id === "sessions.relink");
  command?.run();
}

/** For a session of another folder: the way there, or the way to bring it here if that folder is gone. */
export function ElsewhereBanner({ session, workspace, onOpenWorkspace }: Props): ReactNode {
  const { value: moved, current } = useAnswer("sessions.moved", { workspace });
  const isGone = moved?.some(({ path }) => path === session.workspace);
  return (
    <Banner
      icon={isGone ? FolderSymlink : FolderOpen}
      tone="note"
      title={`“${session.title}” belongs to ${isGone ? "a folder that is gone" : "another folder"}.`}
      detail={session.workspace}
    >
      {isGone && <Button onClick={askToRelink}>Relink…</Button>}
      {current && !isGone && (
        <Button onClick={() => onOpenWorkspace(session.workspace).catch(showError)}>Open that folder</Button>
      )}
    </Banner>
  );
}
