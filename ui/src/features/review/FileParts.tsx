import { Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ChangedFile, FileStatus, Uncovered } from "../../api";
import { Badge } from "../../kit/Badge";
import { classes } from "../../kit/classes";
import { grouped } from "../../kit/format";
import { LineCounts } from "../../kit/LineCounts";
import { shortPath, usePlaceInWorktree } from "../../kit/worktrees";
import styles from "./FileParts.module.css";

export function StatusLetter({ status }: { status: FileStatus }): ReactNode {
  return (
    <span className={styles.status} data-status={status} role="img" aria-label={status} title={status}>
      {status.charAt(0).toUpperCase()}
    </span>
  );
}

/** Short of room, it gives up its folders before its name. */
export function FilePath({ path, className }: { path: string; className?: string }): ReactNode {
  const place = usePlaceInWorktree(path);
  return (
    <span className={classes(styles.path, className)} title={path}>
      <bdi>{place?.path || path}</bdi>
    </span>
  );
}

export function FileCounts({ file }: { file: ChangedFile }): ReactNode {
  if (file.binary) return <span className={styles.binary}>binary</span>;
  if (file.added + file.removed === 0) return null;
  return <LineCounts added={file.added} removed={file.removed} />;
}

export function StateBadge({ file }: { file: ChangedFile }): ReactNode {
  if (file.state === "pending") return null;
  const mixed = file.pending ? "partly reviewed" : "partly undone";
  return (
    <Badge className={styles.state} tone={file.state === "kept" ? "added" : "neutral"}>
      {file.state === "mixed" ? mixed : file.state}
    </Badge>
  );
}

interface UncoveredProps {
  uncovered: readonly Uncovered[];
  /** How many to name before the user asks for the rest. */
  most: number;
  className?: string;
}

export function UncoveredPaths({ uncovered, most, className }: UncoveredProps): ReactNode {
  const [limit, setLimit] = useState(most);
  if (uncovered.length === 0) return null;
  const shown = uncovered.slice(0, limit);
  return (
    <p className={classes(styles.uncovered, className)}>
      <Info size={14} aria-hidden />
      <span>
        Not covered by Undo:{" "}
        {shown.map(({ path, reason }, index) => (
          <span key={path}>
            {index > 0 && ", "}
            <code>{shortPath(path)}</code> ({reason})
          </span>
        ))}{" "}
        {uncovered.length > limit && (
          <button type="button" onClick={() => setLimit(limit + 100)}>
            and {grouped(uncovered.length - limit)} more
          </button>
        )}
      </span>
    </p>
  );
}
