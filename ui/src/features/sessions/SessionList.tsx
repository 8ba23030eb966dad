import { MessagesSquare, Plus, Trash2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import type { Session } from "../../api";
import { IconButton } from "../../kit/Button";
import { countOf, formatAge } from "../../kit/format";
import { SidePane } from "../../kit/SidePane";
import { EmptyState, ErrorState, Loading, Spinner } from "../../kit/states";
import { useVirtualList } from "../../kit/useVirtualList";
import { askToDelete } from "./deletion";
import styles from "./SessionList.module.css";
import type { Sessions } from "./useSessions";

const ROW_HEIGHT = 48;

export interface SessionListProps {
  sessions: Sessions;
  selected: string | null;
  /** Null starts a new session. */
  onSelect(session: string | null): void;
}

export function SessionList({ sessions, selected, onSelect }: SessionListProps): ReactNode {
  const { list, error, waiting, reload } = sessions;
  return (
    <SidePane title="Sessions" actions={<IconButton icon={Plus} label="New session" onClick={() => onSelect(null)} />}>
      {error ? (
        <ErrorState error={error} onRetry={reload} />
      ) : !list ? (
        <Loading />
      ) : list.length === 0 ? (
        <EmptyState icon={MessagesSquare} title="No sessions yet">
          Ask for a change in the chat. Rounds run with <code>belay run</code> appear here too.
        </EmptyState>
      ) : (
        <Rows list={list} waiting={waiting} selected={selected} onSelect={onSelect} />
      )}
    </SidePane>
  );
}

type RowsProps = Omit<SessionListProps, "sessions"> & { list: Session[]; waiting: ReadonlySet<string> };

function Rows({ list, waiting, selected, onSelect }: RowsProps): ReactNode {
  const [currentId, setCurrentId] = useState(selected);
  // No timer runs while the window is idle, so the ages are renewed when the user comes back to the list.
  const [, setLookedAt] = useState(0);
  const current = Math.max(
    0,
    list.findIndex((session) => session.id === currentId),
  );
  const { scroller, items, height, scrollTo, indexAfter } = useVirtualList(list.length, ROW_HEIGHT, current);
  const id = useId();

  function choose(session: Session | undefined): void {
    if (!session) return;
    setCurrentId(session.id);
    onSelect(session.id);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Delete" || (event.metaKey && event.key === "Backspace")) askToDelete(list[current] ?? null);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = indexAfter(event);
    if (next !== undefined) {
      setCurrentId(list[next]?.id ?? null);
      scrollTo(next);
    } else if (event.key === "Enter" || event.key === " ") choose(list[current]);
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={scroller}
      className={styles.list}
      role="listbox"
      aria-label="Sessions"
      aria-activedescendant={`${id}-${current}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerEnter={() => setLookedAt(Date.now())}
    >
      <div className={styles.rows} style={{ height }}>
        {items.map(({ index, start }) => {
          const session = list[index];
          if (!session) return null;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: The list holds the focus and the keys.
            <div
              key={session.id}
              id={`${id}-${index}`}
              role="option"
              className={styles.row}
              style={{ top: start }}
              title={session.title}
              aria-selected={session.id === selected}
              aria-posinset={index + 1}
              aria-setsize={list.length}
              data-current={index === current}
              onClick={() => choose(session)}
            >
              <div className={styles.title}>{session.title}</div>
              <div className={styles.facts}>
                <Standing session={session} waiting={waiting.has(session.id)} />
                <span className={styles.age}>{formatAge(session.updated)}</span>
              </div>
              {/* An option may hold no button. The Delete key does the same. */}
              <span
                className={styles.delete}
                title="Delete the session"
                aria-hidden
                onClick={(event) => {
                  event.stopPropagation();
                  askToDelete(session);
                }}
              >
                <Trash2 size={14} />
              </span>
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Standing({ session, waiting }: { session: Session; waiting: boolean }): ReactNode {
  if (waiting) return <span className={styles.needed}>Needs approval</span>;
  if (session.running) {
    return (
      <span className={styles.running}>
        <Spinner size={11} /> Running
      </span>
    );
  }
  if (session.rounds === 0) return <span>No prompt yet</span>;
  if (session.pending_files === 0) return <span>{countOf(session.rounds, "round")}</span>;
  return <span className={styles.needed}>{countOf(session.pending_files, "file")} to review</span>;
}
