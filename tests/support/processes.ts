import type { ChildProcess } from "node:child_process";
import { once } from "node:events";

/** Asks a child to end, and kills it if it has not within five seconds. */
export async function stopProcess(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const ended = once(child, "exit");
  const timer = setTimeout(() => child.kill("SIGKILL"), 5000);
  child.kill(signal);
  await ended;
  clearTimeout(timer);
}
