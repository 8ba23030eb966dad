import { CircleStop, PanelBottom } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, type Job } from "../../../api";
import { Button } from "../../../kit/Button";
import { showError } from "../../../kit/toast";
import { useActions } from "../actions";
import styles from "./JobLine.module.css";

/** How a call's job stands. Jobs end with the app, so one of an earlier run has no line. */
export function JobLine({ pid }: { pid: number }): ReactNode {
  const job = useActions().jobs.find((one) => one.pid === pid);
  if (!job) return null;
  return (
    <div className={styles.job} data-status={job.status}>
      <p>
        Job {pid} {standing(job)}
      </p>
      <JobButtons pid={pid} running={job.status === "running"} />
    </div>
  );
}

function standing({ status, exit_code: exitCode }: Job): string {
  if (status === "running") return "is running";
  if (status === "stopped") return "was stopped";
  return exitCode ? `ended with exit ${exitCode}` : "has ended";
}

export function JobButtons({ pid, running }: { pid: number; running: boolean }): ReactNode {
  const { showJob } = useActions();
  const [stopping, setStopping] = useState(false);

  function stop(): void {
    setStopping(true);
    call("jobs.stop", { pid })
      .catch(showError)
      .finally(() => setStopping(false));
  }

  return (
    <>
      <Button variant="ghost" icon={PanelBottom} className={styles.button} onClick={() => showJob(pid)}>
        Show in Jobs
      </Button>
      {running && (
        <Button
          variant="ghost"
          icon={CircleStop}
          className={styles.button}
          aria-label={stopping ? undefined : `Stop job ${pid}`}
          disabled={stopping}
          onClick={stop}
        >
          {stopping ? "Stopping…" : "Stop"}
        </Button>
      )}
    </>
  );
}
