import { Activity } from "lucide-react";
import { type ReactNode, useState } from "react";
import { EmptyState, ErrorState, Loading } from "../../../kit/states";
import type { Jobs } from "../../../kit/useJobs";
import type { LinkContext } from "../screen/fileLinks";
import { JobDetail } from "./JobDetail";
import { JobList } from "./JobList";
import styles from "./Jobs.module.css";

export interface JobsViewProps {
  workspace: string;
  jobs: Jobs;
  shown: boolean;
  /** Each new object puts the focus in the list, on that job if it names one. */
  reveal: { pid?: number } | null;
  onOpenFile: LinkContext["openFile"];
}

export function JobsView({ workspace, jobs, shown, reveal, onOpenFile }: JobsViewProps): ReactNode {
  const { list, running, error, reload } = jobs;
  const [choice, setChoice] = useState<{ pid?: number; after: JobsViewProps["reveal"] }>({ after: null });
  const wanted = choice.after === reveal ? choice.pid : (reveal?.pid ?? choice.pid);
  const selected = list?.find(({ pid }) => pid === wanted) ?? running[0] ?? list?.[0];
  const select = (pid: number): void => setChoice({ pid, after: reveal });
  // A job that is being read stays on show when it ends, and when another starts.
  if (shown && selected && wanted === undefined) select(selected.pid);

  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!list) return <Loading />;
  if (!selected) {
    return (
      <EmptyState icon={Activity} title="No jobs">
        A command that the agent leaves running shows here. To start your own, type <code>!</code> and a command in the
        chat.
      </EmptyState>
    );
  }
  return (
    <div className={styles.jobs}>
      <JobList list={list} selected={selected} shown={shown} request={reveal} onSelect={select} />
      <JobDetail key={`${selected.pid} ${selected.started}`} {...{ workspace, shown, onOpenFile }} job={selected} />
    </div>
  );
}
