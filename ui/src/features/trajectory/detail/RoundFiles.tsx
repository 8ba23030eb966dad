import { Fragment, type ReactNode } from "react";
import type { RoundSummary } from "../../../api";
import { grouped } from "../../../kit/format";
import { LineCounts } from "../../../kit/LineCounts";
import { nameOfFile } from "../steps";
import styles from "./Detail.module.css";
import { holds } from "./sought";

const MOST_FILES = 100;

/** What came of a prompt: each file as its round left it. Those that a search found come first. */
export function RoundFiles({ round: { files }, sought }: { round: RoundSummary; sought: string }): ReactNode {
  if (files.length === 0) return null;
  const more = files.length - MOST_FILES;
  const found = new Set(files.filter((file) => holds(nameOfFile(file), sought)));
  const listed = [...found, ...files.filter((file) => !found.has(file))].slice(0, MOST_FILES);
  return (
    <>
      <p className={styles.heading}>Files that this round changed</p>
      <dl className={styles.outcome}>
        {listed.map((file) => (
          <Fragment key={file.path}>
            <dt>
              <code data-words>{nameOfFile(file)}</code>
            </dt>
            <dd>{file.status}</dd>
            <dd>{file.added + file.removed > 0 && <LineCounts added={file.added} removed={file.removed} />}</dd>
          </Fragment>
        ))}
      </dl>
      {more > 0 && <p className={styles.remark}>and {grouped(more)} more</p>}
    </>
  );
}
