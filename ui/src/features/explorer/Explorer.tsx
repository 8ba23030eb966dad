import { ChevronsDownUp, FolderOpen } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from "react";
import type { ChangedFile } from "../../api";
import { IconButton } from "../../kit/Button";
import { useCommands } from "../../kit/commands";
import { parentPath } from "../../kit/format";
import { SidePane } from "../../kit/SidePane";
import { EmptyState, ErrorState, Loading } from "../../kit/states";
import { readStored, useStored, writeStored } from "../../kit/stored";
import { useVirtualList } from "../../kit/useVirtualList";
import styles from "./Explorer.module.css";
import { TreeRow } from "./TreeRow";
import { ancestors, type Row } from "./tree";
import { useTree } from "./useTree";

const EXPANDED_KEY = "explorer.expanded";
const NONE: string[] = [];
const ROW_HEIGHT = 24;
const TYPING_PAUSE_MS = 700;

export interface ExplorerProps {
  workspace: string;
  activePath: string | null;
  pendingFiles: readonly ChangedFile[];
  /** A preview leaves the focus in the tree, and its tab gives way to the next one. */
  onOpenFile(path: string, preview: boolean): void;
}

export function Explorer({ workspace, activePath, pendingFiles, onOpenFile }: ExplorerProps): ReactNode {
  const [expanded, setExpanded] = useStored(EXPANDED_KEY, NONE);
  const { rows, listings, reload } = useTree(workspace, expanded);
  const [currentPath, setCurrentPath] = useState(activePath);
  const current = useMemo(
    () =>
      Math.max(
        0,
        rows.findIndex((row) => row.path === currentPath),
      ),
    [rows, currentPath],
  );
  const { scroller, items, height, scrollTo, indexAfter } = useVirtualList(rows.length, ROW_HEIGHT, current);
  const statuses = useMemo(() => new Map(pendingFiles.map((file) => [file.path, file.status])), [pendingFiles]);
  const changedFolders = useMemo(() => new Set(pendingFiles.flatMap((file) => ancestors(file.path))), [pendingFiles]);
  const toReveal = useRef<string | null>(null);
  const typed = useRef({ text: "", time: 0 });
  const id = useId();

  useEffect(() => {
    if (activePath === null) return;
    const open = readStored(EXPANDED_KEY, NONE);
    const closed = ancestors(activePath).filter((folder) => !open.includes(folder));
    if (closed.length > 0) writeStored(EXPANDED_KEY, [...open, ...closed]);
    setCurrentPath(activePath);
    toReveal.current = activePath;
  }, [activePath]);

  // The row exists only once every folder above it is listed.
  useEffect(() => {
    if (toReveal.current === null || rows[current]?.path !== toReveal.current) return;
    toReveal.current = null;
    scrollTo(current);
  });

  const collapseAll = (): void => setExpanded([]);
  useCommands([{ id: "explorer.collapse", title: "Collapse Folders in Explorer", run: collapseAll }]);

  function activate(row: Row, preview: boolean): void {
    setCurrentPath(row.path);
    if (!row.folder) onOpenFile(row.path, preview);
    else setExpanded(row.open ? expanded.filter((path) => path !== row.path) : [...expanded, row.path]);
  }

  function moveTo(index: number): void {
    const row = rows[index];
    if (!row) return;
    setCurrentPath(row.path);
    scrollTo(index);
  }

  function findTyped({ key, timeStamp }: KeyboardEvent): number {
    const text = (timeStamp - typed.current.time < TYPING_PAUSE_MS ? typed.current.text : "") + key.toLowerCase();
    typed.current = { text, time: timeStamp };
    const fits = (row: Row): boolean => row.name.toLowerCase().startsWith(text);
    const start = text.length === 1 ? current + 1 : current;
    const below = rows.findIndex((row, index) => index >= start && fits(row));
    return below >= 0 ? below : rows.findIndex(fits);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[current];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const next = indexAfter(event);
    if (next !== undefined) moveTo(next);
    else if (key === "Enter" || key === " ") activate(row, key === " ");
    else if (key === (row.open ? "ArrowLeft" : "ArrowRight")) row.folder && activate(row, true);
    else if (key === "ArrowRight") (rows[current + 1]?.level ?? 0) > row.level && moveTo(current + 1);
    else if (key === "ArrowLeft") moveTo(rows.findIndex((other) => other.path === parentPath(row.path)));
    else if (key.length === 1) moveTo(findTyped(event));
    else return;
    event.preventDefault();
  }

  const root = listings.get("");
  return (
    <SidePane
      title="Explorer"
      actions={
        rows.some((row) => row.open) && (
          <IconButton icon={ChevronsDownUp} size={14} label="Collapse folders" onClick={collapseAll} />
        )
      }
    >
      {!root && <Loading />}
      {root && "error" in root && <ErrorState error={root.error} onRetry={reload} />}
      {root && "entries" in root && rows.length === 0 && (
        <EmptyState icon={FolderOpen} title="This folder is empty">
          Ask the agent to create the first file.
        </EmptyState>
      )}
      {rows.length > 0 && (
        <div
          ref={scroller}
          className={styles.tree}
          role="tree"
          aria-label="Files"
          aria-activedescendant={`${id}-${current}`}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          <div className={styles.rows} style={{ height }}>
            {items.map(({ index, start }) => {
              const row = rows[index];
              if (!row) return null;
              return (
                <TreeRow
                  key={row.path}
                  id={`${id}-${index}`}
                  row={row}
                  top={start}
                  current={index === current}
                  selected={row.path === activePath}
                  status={statuses.get(row.path)}
                  holdsChanges={changedFolders.has(row.path)}
                  listing={listings.get(row.path)}
                  onActivate={(preview) => activate(row, preview)}
                />
              );
            })}
          </div>
        </div>
      )}
    </SidePane>
  );
}
