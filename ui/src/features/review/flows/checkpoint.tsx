import { type CheckpointResult, call, type Resolution, toWireError, type UndoReport } from "../../../api";
import { flushBuffers } from "../../../kit/buffers";
import { withCancel } from "../../../kit/progress";
import { showToast } from "../../../kit/toast";
import { ask, offeringToStop, perform } from "./ask";
import { type CheckpointChoice, CheckpointDialog, type FilesSince, hasChanges } from "./CheckpointDialog";
import { redo } from "./redo";
import { afterStopping, detailOf, settle } from "./settle";
import { changedNothing, subjectOf } from "./words";

/**
 * Asks, then rewinds the conversation to before the round. It gives null if nothing happened. When `resending`, the
 * user has already chosen to go back, so only files are asked about.
 */
export function restoreCheckpoint(session: string, round: number, resending = false): Promise<CheckpointResult | null> {
  return perform("Restoring…", { session, round }, async () => {
    const sender = offeringToStop("restore");
    const request = { session, round, include_kept: true, dry_run: true };

    await flushBuffers();
    // The conversation can go back even when the files cannot.
    const since: FilesSince | null = await sender((stop_round) => call("review.undo", { ...request, stop_round })).then(
      (report) => report && { report },
      (thrown: unknown) => ({ error: toWireError(thrown) }),
    );
    if (!since) return null;
    const choice =
      resending && since.report && !hasChanges(since.report)
        ? { revert_files: false, stop_jobs: false }
        : await ask<CheckpointChoice>((answer) => (
            <CheckpointDialog round={round} since={since} resending={resending} answer={answer} />
          ));
    if (!choice) return null;
    const target = { session, round, ...choice };

    let restored: CheckpointResult | null = null;
    async function restore(resolutions: Resolution[]): Promise<UndoReport | null> {
      const parameters = { ...target, resolutions };
      const result = await sender((stop_round) =>
        withCancel("Restoring", (ticket) => call("sessions.restore_checkpoint", { ...parameters, stop_round, ticket })),
      );
      if (result?.restored) restored = result;
      return result?.undo ?? null;
    }

    const undo =
      choice.revert_files && since.report
        ? await settle("Revert", afterStopping(since.report, choice.stop_jobs), restore)
        : await restore([]);
    if (restored === null) return null;
    if (undo && !changedNothing(undo)) {
      const action = { label: "Redo files", run: () => redo({ session }) };
      showToast({ message: `Went back, and reverted ${subjectOf(undo)}`, detail: detailOf(undo), action });
    } else if (!resending) {
      showToast({ message: "Went back. No file changed.", detail: undo ? detailOf(undo) : undefined });
    }
    return restored;
  });
}
