import { Check, CircleDot, CircleSlash, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Job } from "../../../api";
import { formatElapsed } from "../../../kit/format";
import { useNow } from "../../../kit/useNow";
import styles from "./Jobs.module.css";

const ICONS = { running: CircleDot, stopped: CircleSlash, passed: Check, failed: X };

function standingOf({ status, exit_code }: Job): keyof typeof ICONS {
  if (status !== "exited") return status;
  return exit_code === 0 ? "passed" : "failed";
}

export function JobIcon({ job }: { job: Job }): ReactNode {
  const Icon = ICONS[standingOf(job)];
  return <Icon className={styles.standing} data-standing={standingOf(job)} size={13} aria-hidden />;
}

export function JobStatus({ job }: { job: Job }): ReactNode {
  const { status, exit_code } = job;
  return (
    <span className={styles.standing} data-standing={standingOf(job)}>
      {status === "exited" && exit_code !== null ? `exit ${exit_code}` : status}
    </span>
  );
}

export function JobTime({ job: { started, ended }, shown }: { job: Job; shown: boolean }): ReactNode {
  const now = useNow(shown && ended === null);
  return <span title={`Started ${new Date(started).toLocaleString()}`}>{formatElapsed((ended ?? now) - started)}</span>;
}
