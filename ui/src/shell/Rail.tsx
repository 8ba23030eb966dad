import { Files, type LucideIcon, MessagesSquare, Settings } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { Sessions } from "../features/sessions";
import { IconButton } from "../kit/Button";
import { type Layout, type SideView, showView, sidebarShows, toggleSidebar } from "./layout";
import styles from "./Workbench.module.css";

interface RailProps {
  layout: Layout;
  sessions: Sessions;
  onOpenSettings(): void;
}

function need({ list, waiting }: Sessions): string | null {
  if (waiting.size > 0) return "A round waits for your approval";
  return list?.some((session) => !session.running && session.pending_files > 0) ? "Changes wait for your review" : null;
}

export function Rail({ layout, sessions, onOpenSettings }: RailProps): ReactNode {
  const needId = useId();
  const look = { className: styles.railButton, size: 18, tooltipSide: "right" } as const;

  function button(view: SideView, icon: LucideIcon, label: string, keys: string, note: string | null): ReactNode {
    const shown = sidebarShows(layout) && layout.view === view;
    return (
      <IconButton
        {...look}
        icon={icon}
        label={label}
        keys={keys}
        aria-pressed={shown}
        aria-describedby={note ? needId : undefined}
        onClick={() => (shown ? toggleSidebar() : showView(view))}
      >
        {note && <span id={needId} className={styles.dot} role="img" aria-label={note} />}
      </IconButton>
    );
  }

  return (
    <nav className={styles.rail} aria-label="Views">
      {button("explorer", Files, "Explorer", "Mod+Shift+E", null)}
      {button("sessions", MessagesSquare, "Sessions", "Mod+Shift+H", need(sessions))}
      <IconButton {...look} icon={Settings} label="Settings" keys="Mod+," onClick={() => onOpenSettings()} />
    </nav>
  );
}
