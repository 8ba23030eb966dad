import { TriangleAlert } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { UndoReport } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { countOf, grouped } from "../../../kit/format";
import { FileCounts, FilePath, StatusLetter } from "../FileParts";
import styles from "./parts.module.css";

interface OptionProps {
  /** Makes it a radio button of that group. Without one it is a checkbox. */
  group?: string;
  checked: boolean;
  onChange(checked: boolean): void;
  detail?: ReactNode;
  children: ReactNode;
}

export function Option({ group, checked, onChange, detail, children }: OptionProps): ReactNode {
  const id = useId();
  return (
    <label className={styles.option}>
      <input
        type={group ? "radio" : "checkbox"}
        name={group}
        checked={checked}
        aria-labelledby={id}
        aria-describedby={detail ? `${id}-detail` : undefined}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span id={id}>{children}</span>
      {detail && <small id={`${id}-detail`}>{detail}</small>}
    </label>
  );
}

interface StopJobsProps extends Pick<OptionProps, "checked" | "onChange"> {
  /** Their commands. */
  jobs: readonly string[];
}

const mostJobs = 3;

export function StopJobsOption({ jobs, ...choice }: StopJobsProps): ReactNode {
  const commands = [...new Set(jobs)];
  const detail = (
    <>
      A job that goes on may write these files again.
      {commands.slice(0, mostJobs).map((command) => (
        <code key={command} className={styles.command} title={command}>
          {command}
        </code>
      ))}
      {commands.length > mostJobs && `and ${commands.length - mostJobs} more`}
    </>
  );
  return (
    <Option {...choice} detail={detail}>
      Stop {countOf(jobs.length, "running job")} first
    </Option>
  );
}

export function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className={styles.warning}>
      <TriangleAlert size={14} aria-hidden />
      <span>{children}</span>
    </p>
  );
}

const mostRows = 7;

/** The files that a dry run would change, those in conflict first. */
export function FilePreview({ report }: { report: UndoReport }): ReactNode {
  const conflicting = new Set(report.conflicts.map(({ path }) => path));
  const files = report.files.filter(({ path }) => !conflicting.has(path));
  const total = conflicting.size + files.length;
  const room = total > mostRows ? mostRows - 1 : total;
  const shownConflicts = [...conflicting].slice(0, room);
  const shownFiles = files.slice(0, room - shownConflicts.length);
  const rest = total - room;
  return (
    <ul className={styles.preview} aria-label="Files to take back">
      {shownConflicts.map((path) => (
        <li key={path}>
          <span className={styles.conflict} aria-hidden>
            !
          </span>
          <FilePath path={path} />
          <Badge tone="accent">conflict: you choose next</Badge>
        </li>
      ))}
      {shownFiles.map((file) => (
        <li key={file.path}>
          <StatusLetter status={file.status} />
          <FilePath path={file.path} />
          <FileCounts file={file} />
        </li>
      ))}
      {rest > 0 && <li className={styles.muted}>and {grouped(rest)} more</li>}
      {total === 0 && <li className={styles.muted}>No file would change.</li>}
    </ul>
  );
}
