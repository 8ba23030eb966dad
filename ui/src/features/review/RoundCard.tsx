import { GitCompareArrows } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { ChangedFile } from "../../api";
import { Badge } from "../../kit/Badge";
import { Button, IconButton } from "../../kit/Button";
import { countOf, grouped } from "../../kit/format";
import { LineCounts } from "../../kit/LineCounts";
import { ErrorState } from "../../kit/states";
import { WorktreeBadge } from "../../kit/WorktreeBadge";
import { placeInWorktree, useWorktrees } from "../../kit/worktrees";
import { totalsOf, useChanges } from "./changes";
import { FileCounts, FilePath, StateBadge, StatusLetter, UncoveredPaths } from "./FileParts";
import { fileActions } from "./fileActions";
import styles from "./RoundCard.module.css";
import { ScopeActions } from "./ScopeActions";
import type { ReviewScope } from "./scope";

interface Props {
  workspace: string;
  session: string;
  round: number;
  onOpenReview(scope: ReviewScope, path?: string): void;
}

const mostRows = 8;

export function RoundCard({ workspace, session, round, onOpenReview }: Props): ReactNode {
  const scope: ReviewScope = { session, kind: "round", round };
  const { changes, error, refresh } = useChanges(workspace, scope);
  const worktrees = useWorktrees();
  if (!changes) return error ? <ErrorState error={error} onRetry={refresh} /> : null;
  const { files, uncovered } = changes;
  const actionable = files.length > 0 || changes.can_undo || changes.can_redo;
  if (!actionable && uncovered.length === 0) return null;

  // "and 1 more" would take the room of the file that it hides.
  const shown = files.length > mostRows ? files.slice(0, mostRows - 1) : files;
  const folders = shown.map(({ path }) => placeInWorktree(path, worktrees)?.folder);
  const withoutFiles = actionable ? "Folders changed this round" : "This round changed paths outside Undo";
  return (
    <fieldset className={styles.card} aria-label={`Changes of round ${round}`}>
      {files.length > 0 ? (
        <button type="button" className={styles.heading} onClick={() => onOpenReview(scope)}>
          <strong>{countOf(files.length, "file")} changed this round</strong>
          <LineCounts {...totalsOf(files)} />
        </button>
      ) : (
        <div className={styles.heading}>
          <strong>{withoutFiles}</strong>
        </div>
      )}
      {files.length > 0 && (
        <ul className={styles.files}>
          {shown.map((file, index) => (
            <Fragment key={file.path}>
              {folders[index] !== folders[index - 1] && (
                <li className={styles.place}>
                  {folders[index] ? <WorktreeBadge path={file.path} /> : "Outside the worktree"}
                </li>
              )}
              <li className={styles.file} data-state={file.state}>
                <button type="button" className={styles.open} onClick={() => onOpenReview(scope, file.path)}>
                  <StatusLetter status={file.status} />
                  <FilePath path={file.path} className={styles.path} />
                  <Label file={file} />
                </button>
                <span className={styles.counts}>
                  <FileCounts file={file} />
                </span>
                <span className={styles.fileActions}>
                  {fileActions(scope, file, changes.can_redo).map(({ label, icon, run }) => (
                    <IconButton key={label} icon={icon} size={14} label={label} onClick={run} />
                  ))}
                </span>
              </li>
            </Fragment>
          ))}
          {files.length > shown.length && (
            <li className={styles.file}>
              <button
                type="button"
                className={styles.more}
                onClick={() => onOpenReview(scope, files[shown.length]?.path)}
              >
                and {grouped(files.length - shown.length)} more
              </button>
            </li>
          )}
        </ul>
      )}
      <UncoveredPaths uncovered={uncovered} most={2} className={styles.uncovered} />
      {error && <ErrorState error={error} onRetry={refresh} />}
      {actionable && (
        <div className={styles.footer}>
          {files.length > 0 && (
            <Button
              variant="ghost"
              icon={GitCompareArrows}
              className={styles.review}
              onClick={() => onOpenReview(scope)}
            >
              Review
            </Button>
          )}
          <ScopeActions scope={scope} changes={changes} />
        </div>
      )}
    </fieldset>
  );
}

/** A row has room for one label. The review has them all. */
function Label({ file }: { file: ChangedFile }): ReactNode {
  if (file.state !== "pending") return <StateBadge file={file} />;
  if (file.by === "background") return <Badge tone="accent">in the background</Badge>;
  if (file.by === "command") return <Badge title={file.command ?? undefined}>by command</Badge>;
  return file.edited_since && <Badge>edited since</Badge>;
}
