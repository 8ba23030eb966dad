import type { Session } from "../../api";
import { requestFork } from "../../kit/sessions";
import { showToast } from "../../kit/toast";

/** A copy takes the rounds that have ended. */
export function canFork({ rounds, running }: Session): boolean {
  return rounds > (running ? 1 : 0);
}

/** Gives the copy's id. Null when the user cancelled it. */
export async function forkSession({ id, title }: Session): Promise<string | null> {
  const copy = await requestFork({ session: id });
  if (!copy) return null;
  showToast({ message: `Forked “${title}”`, detail: "Both sessions work on the same files." });
  return copy.id;
}
