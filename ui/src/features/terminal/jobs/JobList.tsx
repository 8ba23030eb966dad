import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useId } from "react";
import type { Job } from "../../../api";
import { useVirtualList } from "../../../kit/useVirtualList";
import { JobIcon, JobStatus, JobTime } from "./JobStatus";
import styles from "./Jobs.module.css";

const ROW_HEIGHT = 44;

interface JobListProps {
  list: Job[];
  selected: Job;
  shown: boolean;
  /** Each new object takes the focus. */
  request: object | null;
  onSelect(pid: number): void;
}

const answered = new WeakSet<object>();

export function JobList({ list, selected, shown, request, onSelect }: JobListProps): ReactNode {
  const current = list.indexOf(selected);
  const { scroller, items, height, scrollTo, indexAfter } = useVirtualList(list.length, ROW_HEIGHT, current);
  const id = useId();

  const reveal = useEffectEvent(() => {
    scroller.current?.focus();
    scrollTo(current);
  });
  useEffect(() => {
    if (!request || answered.has(request)) return;
    answered.add(request);
    reveal();
  }, [request]);

  function onKeyDown(event: KeyboardEvent): void {
    const index = event.ctrlKey || event.metaKey || event.altKey ? undefined : indexAfter(event);
    const next = list[index ?? -1];
    if (index === undefined || !next) return;
    onSelect(next.pid);
    scrollTo(index);
    event.preventDefault();
  }

  return (
    <div
      ref={scroller}
      className={styles.list}
      role="listbox"
      aria-label="Jobs"
      aria-activedescendant={`${id}-${current}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div className={styles.rows} style={{ height }}>
        {items.map(({ index, start }) => {
          const job = list[index];
          if (!job) return null;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: The list holds the focus and the keys.
            <div
              key={`${job.pid} ${job.started}`}
              id={`${id}-${index}`}
              role="option"
              className={styles.row}
              style={{ top: start }}
              title={job.command}
              aria-selected={job === selected}
              aria-posinset={index + 1}
              aria-setsize={list.length}
              onClick={() => onSelect(job.pid)}
            >
              <JobIcon job={job} />
              <code className={styles.clipped}>{job.command}</code>
              <div className={styles.facts}>
                <JobStatus job={job} />
                <JobTime job={job} shown={shown} />
              </div>
            </div>
          );
        })}
      </div>
    </div>
  );
}
