import { Archive, Check, CircleAlert, CircleDashed, CircleDot, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Session } from "../../api";
import { countOf, formatAge } from "../../kit/format";
import { Spinner } from "../../kit/states";
import { WorktreeBadge } from "../../kit/WorktreeBadge";
import styles from "./RowList.module.css";

/** What a row says of a session. */
export function SessionSummary({ session }: { session: Session }): ReactNode {
  const { icon, words } = standingOf(session);
  return (
    <>
      {session.archived ? <Archive size={14} color="var(--muted)" role="img" aria-label="Archived" /> : icon}
      <div className={styles.words}>
        <div className={styles.title}>{session.title}</div>
        <div className={styles.facts}>
          <span className={session.needs_you ? styles.needed : undefined}>{words}</span>
          <span className={styles.age}>
            {session.worktree ? <WorktreeBadge path={session.worktree} /> : formatAge(session.updated)}
          </span>
        </div>
      </div>
    </>
  );
}

function standingOf({ needs_you, running, pending_files, rounds, stop }: Session): { icon: ReactNode; words: string } {
  const marked = (Icon: LucideIcon, colour: string, words: string) => ({
    icon: <Icon size={14} color={`var(--${colour})`} aria-hidden />,
    words,
  });
  if (needs_you) return marked(CircleAlert, "accent", "Needs you");
  if (running) return { icon: <Spinner />, words: "Running" };
  if (stop === "limit") return marked(CircleAlert, "accent", "At a limit");
  if (stop === "error" && pending_files === 0) return marked(CircleAlert, "removed", "Failed");
  if (pending_files > 0) return marked(CircleDot, "added", `${countOf(pending_files, "file")} to review`);
  return rounds === 0
    ? marked(CircleDashed, "muted", "No prompt yet")
    : marked(Check, "muted", countOf(rounds, "round"));
}
