import { Database, Files, GitBranch, type LucideIcon, MessagesSquare, Search, Settings } from "lucide-react";
import { type ReactNode, useId, useMemo } from "react";
import type { Repository } from "../api";
import type { Sessions } from "../features/sessions";
import { countChanges } from "../features/source-control";
import { IconButton } from "../kit/Button";
import type { BoundId } from "../kit/defaultKeys";
import { countOf } from "../kit/format";
import { useRepository } from "../kit/repository";
import { type Layout, type SideView, showView, sidebarShows, toggleSidebar } from "./layout";
import { openSearch } from "./sidebar";
import styles from "./Workbench.module.css";

interface RailProps {
  layout: Layout;
  sessions: Sessions;
  onOpenSettings(): void;
}

/** A session that is held up has a number, and changes to review have a dot. */
interface Need {
  words: string;
  count?: number;
  /** It only informs, so it does without the accent. */
  quiet?: boolean;
}

function needOf({ list }: Sessions): Need | null {
  const count = list?.filter((session) => session.needs_you).length ?? 0;
  if (count > 0) return { words: count === 1 ? "A session needs you" : `${count} sessions need you`, count };
  const toReview = list?.some((session) => !session.running && !session.archived && session.pending_files > 0);
  return toReview ? { words: "Changes wait for your review" } : null;
}

function changesOf(repository: Repository | null | undefined): Need | null {
  const conflicts = repository?.conflicted.length ?? 0;
  if (conflicts > 0) return { words: `Conflicts in ${countOf(conflicts, "file")}`, count: conflicts };
  const count = repository ? countChanges(repository) : 0;
  return count > 0 ? { words: countOf(count, "changed file"), count, quiet: true } : null;
}

export function Rail({ layout, sessions, onOpenSettings }: RailProps): ReactNode {
  const needId = useId();
  const repository = useRepository((status) => status.repository);
  const changes = useMemo(() => changesOf(repository), [repository]);
  const look = { className: styles.railButton, size: 18, tooltipSide: "right" } as const;

  function button(view: SideView, icon: LucideIcon, label: string, command: BoundId, need: Need | null): ReactNode {
    const shown = sidebarShows(layout) && layout.view === view;
    return (
      <IconButton
        {...look}
        icon={icon}
        label={label}
        keysOf={command}
        aria-pressed={shown}
        aria-describedby={need ? `${needId}-${view}` : undefined}
        onClick={() => (shown ? toggleSidebar() : view === "search" ? openSearch() : showView(view))}
      >
        {need && (
          <span
            id={`${needId}-${view}`}
            className={need.count ? styles.count : styles.dot}
            data-of={view}
            data-quiet={need.quiet}
            role="img"
            aria-label={need.words}
          >
            {need.count && need.count > 999 ? `${Math.floor(need.count / 1000)}k` : need.count}
          </span>
        )}
      </IconButton>
    );
  }

  return (
    <nav className={styles.rail} aria-label="Views">
      {button("explorer", Files, "Explorer", "view.explorer", null)}
      {button("search", Search, "Search", "view.search", null)}
      {button("source-control", GitBranch, "Source Control", "view.sourceControl", changes)}
      {button("sessions", MessagesSquare, "Sessions", "view.sessions", needOf(sessions))}
      {button("database", Database, "Database", "view.database", null)}
      <IconButton {...look} icon={Settings} label="Settings" keysOf="settings.open" onClick={() => onOpenSettings()} />
    </nav>
  );
}
