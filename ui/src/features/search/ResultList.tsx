import { type KeyboardEvent, type ReactNode, useId, useMemo, useState } from "react";
import type { FileMatches } from "../../api";
import { pressedCommand } from "../../kit/bindings";
import { type Command, useCommands } from "../../kit/commands";
import { openPlace } from "../../kit/places";
import { useVirtualList } from "../../kit/useVirtualList";
import { ResultRow, type Row } from "./ResultRow";
import type { Search } from "./Search";
import styles from "./Search.module.css";

const ROW_HEIGHT = 24;

interface ResultListProps {
  search: Search;
  files: FileMatches[];
  replacing: boolean;
  shown: boolean;
}

function rowsOf(files: FileMatches[], closed: ReadonlySet<string>): Row[] {
  return files.flatMap((file, index) => [
    { file, position: index + 1, siblings: files.length },
    ...(closed.has(file.path) ? [] : file.matches).map((match, turn) => ({
      file,
      match,
      position: turn + 1,
      siblings: file.matches.length,
    })),
  ]);
}

export function ResultList({ search, files, replacing, shown }: ResultListProps): ReactNode {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => rowsOf(files, closed), [files, closed]);
  // By index, so that the next row takes the place of one that is replaced or dismissed.
  const [wanted, setWanted] = useState(0);
  const current = Math.min(wanted, rows.length - 1);
  const { scroller, items, height, scrollTo, indexAfter } = useVirtualList(rows.length, ROW_HEIGHT, current);
  const id = useId();

  function moveTo(index: number): void {
    setWanted(index);
    scrollTo(index);
  }

  function open({ file: { path }, match }: Row, preview: boolean): void {
    if (!match) {
      const next = new Set(closed);
      if (!next.delete(path)) next.add(path);
      setClosed(next);
      return;
    }
    const { start, end } = match.range;
    const range = {
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    };
    openPlace({ path, ...range }, { preview });
  }

  function step(by: number): void {
    for (let distance = 1; distance <= rows.length; distance++) {
      const index = (current + by * distance + rows.length) % rows.length;
      const next = rows[index];
      if (!next?.match) continue;
      moveTo(index);
      open(next, true);
      return;
    }
  }

  const replace = ({ file, match }: Row): unknown => search.replace([match ? { ...file, matches: [match] } : file]);
  const dismiss = ({ file, match }: Row): void => search.dismiss(file.path, match);
  const row = rows[current];
  const own: Command[] = [];
  if (row) own.push({ id: "search.dismiss", title: "Search: Dismiss Result", run: () => dismiss(row) });
  if (row && replacing) {
    own.push({ id: "search.replace", title: "Search: Replace Result", run: () => replace(row) });
  }
  const collapse = (): void => setClosed(new Set(closed.size > 0 ? [] : files.map(({ path }) => path)));
  useCommands([
    { id: "search.next", title: "Search: Next Result", repeats: true, run: () => step(1) },
    { id: "search.previous", title: "Search: Previous Result", repeats: true, run: () => step(-1) },
    ...(shown
      ? [
          { id: "search.collapse", title: `Search: ${closed.size > 0 ? "Expand" : "Collapse"} Results`, run: collapse },
          ...own.map((command) => ({ ...command, ownKeys: true })),
        ]
      : []),
  ]);

  function onKeyDown(event: KeyboardEvent): void {
    if (!row) return;
    const { key } = event;
    const command = pressedCommand(own, event);
    const next = indexAfter(event);
    const isClosed = closed.has(row.file.path);
    if (command) command.run();
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (next !== undefined) {
      moveTo(next);
      if (rows[next]?.match) open(rows[next], true);
    } else if (key === "Enter" || key === " ") open(row, key === " ");
    else if (key === "ArrowLeft" && row.match) moveTo(current - row.position);
    else if (key === (isClosed ? "ArrowRight" : "ArrowLeft")) open(row, true);
    else if (key === "ArrowRight") row.match || moveTo(current + 1);
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={scroller}
      className={styles.results}
      role="tree"
      aria-label="Results"
      aria-activedescendant={`${id}-${current}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div className={styles.rows} style={{ height }}>
        {items.map(({ index, start }) => {
          const one = rows[index];
          if (!one) return null;
          return (
            <ResultRow
              key={index}
              {...one}
              id={`${id}-${index}`}
              top={start}
              current={index === current}
              open={!closed.has(one.file.path)}
              replacing={replacing}
              onOpen={(preview) => {
                setWanted(index);
                open(one, preview);
              }}
              onReplace={() => replace(one)}
              onDismiss={() => dismiss(one)}
            />
          );
        })}
      </div>
    </div>
  );
}
