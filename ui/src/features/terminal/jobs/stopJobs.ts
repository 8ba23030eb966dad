import { create } from "zustand";
import { call, type Job } from "../../../api";
import { showError } from "../../../kit/toast";

/** A job that ignores the first signal takes two seconds to end. */
export const useStopping = create<{ pids: readonly number[] }>(() => ({ pids: [] }));

export async function stopJobs(jobs: readonly Job[]): Promise<void> {
  await Promise.all(jobs.map(({ pid }) => stop(pid)));
}

async function stop(pid: number): Promise<void> {
  if (useStopping.getState().pids.includes(pid)) return;
  useStopping.setState(({ pids }) => ({ pids: [...pids, pid] }));
  await call("jobs.stop", { pid }).catch(showError);
  useStopping.setState(({ pids }) => ({ pids: pids.filter((other) => other !== pid) }));
}
