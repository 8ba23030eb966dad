import { useEffect, useMemo, useState } from "react";
import { call, type Job, toWireError, type WireError } from "../api";
import { coalesce } from "./coalesce";
import { useNotices } from "./notices";

export interface Jobs {
  /** Newest first. Null until the first answer. */
  list: Job[] | null;
  running: Job[];
  error: WireError | null;
  reload(): void;
}

/** A workspace's jobs, kept up to date. */
export function useJobs(workspace: string): Jobs {
  const [state, setState] = useState<Pick<Jobs, "list" | "error">>({ list: null, error: null });
  const reload = useMemo(
    () =>
      coalesce(async () => {
        try {
          setState({ list: await call("jobs.list", { workspace }), error: null });
        } catch (thrown) {
          setState(({ list }) => ({ list, error: toWireError(thrown) }));
        }
      }),
    [workspace],
  );
  useEffect(reload, [reload]);
  useNotices((notice) => {
    if (notice.type === "lagged" || (notice.type === "jobs_changed" && notice.workspace === workspace)) reload();
  });
  return useMemo(() => {
    const running = state.list?.filter((job) => job.status === "running") ?? [];
    return { ...state, running, reload };
  }, [state, reload]);
}
