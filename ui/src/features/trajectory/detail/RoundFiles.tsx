import { Fragment, type ReactNode } from "react";
import type { RoundSummary } from "../../../api";
import { LineCounts } from "../../../kit/LineCounts";
import { shortPath } from "../../../kit/worktrees";
import styles from "./Detail.module.css";

const MOST_FILES = 100;

/** What came of a prompt: each file as its round left it. */
export function RoundFiles({ round: { files } }: { round: RoundSummary }): ReactNode {
  if (files.length === 0) return null;
  const more = files.length - MOST_FILES;
  return (
    <>
      <p className={styles.heading}>Files that this round changed</p>
      <dl className={styles.outcome}>
        {files.slice(0, MOST_FILES).map(({ path, status, added, removed }) => (
          <Fragment key={path}>
            <dt>
              <code>{shortPath(path)}</code>
            </dt>
            <dd>{status}</dd>
            <dd>{added + removed > 0 && <LineCounts added={added} removed={removed} />}</dd>
          </Fragment>
        ))}
      </dl>
      {more > 0 && <p className={styles.remark}>and {more.toLocaleString("en-US")} more</p>}
    </>
  );
}
