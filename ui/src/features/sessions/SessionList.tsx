import { Archive, Ellipsis, GitFork, type LucideIcon, MessagesSquare, Trash2 } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useState } from "react";
import type { Session } from "../../api";
import { CommandMenu, menuPoint } from "../../kit/CommandMenu";
import type { Command } from "../../kit/commands";
import { formatAge } from "../../kit/format";
import { EmptyState, ErrorState, Loading } from "../../kit/states";
import { openTrajectory } from "../../kit/trajectory";
import { toggleArchived } from "./archive";
import { canFork } from "./fork";
import { RowList } from "./RowList";
import styles from "./RowList.module.css";
import { SessionSummary } from "./SessionSummary";
import type { ShelfName } from "./shelves";
import { ask } from "./store";
import type { Sessions } from "./useSessions";

export interface SessionListProps {
  sessions: Sessions;
  shelf: ShelfName;
  selected: string | null;
  onSelect(session: string): void;
  onFork(session: Session): void;
}

const askToRename = ({ id }: Session): void => ask({ kind: "rename", session: id });
const askToDelete = ({ id }: Session): void => ask({ kind: "delete", session: id });

function onKeyDown(event: KeyboardEvent, session: Session): void {
  if (event.key === "Delete" || (event.metaKey && event.key === "Backspace")) askToDelete(session);
  else if (event.key === "F2") askToRename(session);
  else return;
  event.preventDefault();
}

function menuOf(session: Session, onFork: SessionListProps["onFork"]): Command[][] {
  const archive = session.archived ? "Unarchive" : "Archive";
  return [
    [
      { id: "trajectory", title: "Open Trajectory", run: () => openTrajectory({ session: session.id }) },
      ...(canFork(session) ? [{ id: "fork", title: "Fork", run: () => onFork(session) }] : []),
    ],
    [
      { id: "rename", title: "Rename…", keys: "F2", run: () => askToRename(session) },
      ...(session.running ? [] : [{ id: "archive", title: archive, run: () => toggleArchived(session) }]),
      { id: "delete", title: "Delete…", keys: "Delete", run: () => askToDelete(session) },
    ],
  ];
}

export function SessionList({ sessions, shelf: name, selected, onSelect, onFork }: SessionListProps): ReactNode {
  const { error, reload, readMore } = sessions;
  const shelf = sessions.shelves[name];
  const [menu, setMenu] = useState<{ session: Session; at: { x: number; y: number } } | null>(null);
  const unread = !shelf || (shelf.sessions.length === 0 && shelf.more);
  useEffect(() => {
    if (unread) readMore(name);
  }, [unread, readMore, name]);

  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (unread) return <Loading />;
  if (shelf.sessions.length === 0) {
    return name === "archived" ? (
      <EmptyState icon={Archive} title="Nothing is archived">
        Archive a session from its menu. It leaves the list, and a search still finds it.
      </EmptyState>
    ) : (
      <EmptyState icon={MessagesSquare} title="No sessions yet">
        Ask for a change in the chat. Rounds run with <code>belay run</code> appear here too.
      </EmptyState>
    );
  }

  const openMenu = (event: MouseEvent, session: Session, from: Element | null): void =>
    setMenu({ session, at: menuPoint(event, from) });
  return (
    <>
      <RowList
        label={name === "archived" ? "Archived sessions" : "Sessions"}
        items={shelf.sessions}
        keyOf={({ id }) => id}
        selected={selected}
        readMore={shelf.more ? () => readMore(name) : undefined}
        tooltipOf={({ title, updated }) => `${title}\n${formatAge(updated)}`}
        onChoose={({ id }) => onSelect(id)}
        onKeyDown={onKeyDown}
        onMenu={openMenu}
      >
        {(session) => (
          <>
            <SessionSummary session={session} />
            {canFork(session) && <RowAction icon={GitFork} title="Fork the session" run={() => onFork(session)} />}
            <RowAction icon={Trash2} title="Delete the session" danger run={() => askToDelete(session)} />
            <RowAction
              icon={Ellipsis}
              title="Rename, archive and more"
              run={(event) => openMenu(event, session, event.currentTarget)}
            />
          </>
        )}
      </RowList>
      {menu && (
        <CommandMenu label="Session" at={menu.at} groups={menuOf(menu.session, onFork)} onClose={() => setMenu(null)} />
      )}
    </>
  );
}

interface RowActionProps {
  icon: LucideIcon;
  title: string;
  danger?: boolean;
  run(event: MouseEvent): void;
}

/** An option may hold no button. Its menu does the same by keyboard. */
function RowAction({ icon: Icon, title, danger, run }: RowActionProps): ReactNode {
  return (
    <span
      className={styles.action}
      title={title}
      data-danger={danger}
      aria-hidden
      onClick={(event) => {
        event.stopPropagation();
        if (event.detail < 2) run(event);
      }}
    >
      <Icon size={14} />
    </span>
  );
}
