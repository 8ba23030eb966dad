import { ChevronDown, ChevronRight, Replace, X } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import type { FileMatches, TextMatch } from "../../api";
import { IconButton } from "../../kit/Button";
import { FileIcon } from "../../kit/FileIcon";
import { baseName, countOf, grouped, parentPath } from "../../kit/format";
import styles from "./Search.module.css";

/** A file's row has no match. */
export interface Row {
  file: FileMatches;
  match?: TextMatch;
  position: number;
  siblings: number;
}

interface ResultRowProps extends Row {
  id: string;
  top: number;
  current: boolean;
  open: boolean;
  replacing: boolean;
  onOpen(preview: boolean): void;
  onReplace(): void;
  onDismiss(): void;
}

function Preview({ match, replacing }: { match: TextMatch; replacing: boolean }): ReactNode {
  const replacement = replacing ? match.replacement : null;
  return (
    <span className={styles.preview}>
      <span className={styles.before}>
        <bdi>{match.before.trimStart()}</bdi>
      </span>
      <span className={styles.rest}>
        {replacement === null ? <mark>{match.text}</mark> : <del>{match.text}</del>}
        {replacement && <ins>{replacement.replaceAll("\n", "⏎")}</ins>}
        {match.after}
      </span>
    </span>
  );
}

export function ResultRow(props: ResultRowProps): ReactNode {
  const { id, top, file, match, position, siblings, current, open, replacing, onOpen, onReplace, onDismiss } = props;
  const Chevron = open ? ChevronDown : ChevronRight;
  const count = file.matches.length;
  const becomes = replacing && match?.replacement ? `, becomes ${match.replacement}` : "";
  const name = match
    ? `Line ${match.range.start.line + 1}: ${`${match.before}${match.text}${match.after}`.trim()}${becomes}`
    : `${file.path}, ${countOf(count, "result")}${file.unsaved ? ", unsaved" : ""}`;
  const button = (act: () => void) => ({
    className: styles.action,
    size: 13,
    tabIndex: -1,
    // The list keeps the focus, as this row is about to go.
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
    onClick(event: MouseEvent) {
      event.stopPropagation();
      act();
    },
  });
  return (
    // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: The tree holds the focus and the keys.
    <div
      id={id}
      role="treeitem"
      className={styles.row}
      style={{ top }}
      title={name}
      aria-label={name}
      aria-level={match ? 2 : 1}
      aria-posinset={position}
      aria-setsize={siblings}
      aria-expanded={match ? undefined : open}
      aria-selected={current}
      onClick={(event) => onOpen(event.detail < 2)}
    >
      {match ? (
        <Preview match={match} replacing={replacing} />
      ) : (
        <>
          <Chevron size={14} color="var(--muted)" aria-hidden />
          <FileIcon path={file.path} />
          <span className={styles.name}>
            {baseName(file.path)}
            <span className={styles.folder}>{parentPath(file.path)}</span>
          </span>
          <span className={styles.count}>{grouped(count)}</span>
        </>
      )}
      <span className={styles.actions}>
        {replacing && (
          <IconButton
            {...button(onReplace)}
            icon={Replace}
            label={match ? "Replace this" : "Replace in this file"}
            keysOf="search.replace"
          />
        )}
        <IconButton {...button(onDismiss)} icon={X} label="Dismiss" keysOf="search.dismiss" />
      </span>
    </div>
  );
}
