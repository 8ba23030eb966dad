import { call, type Resolution, toWireError, type UndoReport } from "../../../api";
import { flushBuffers } from "../../../kit/buffers";
import { showToast } from "../../../kit/toast";
import { ask, offeringToStop, perform } from "./ask";
import { type CheckpointChoice, CheckpointDialog, type FilesSince } from "./CheckpointDialog";
import { redo } from "./redo";
import { detailOf, settle } from "./settle";
import { changedNothing, subjectOf } from "./words";

/** Asks, then rewinds the conversation to before the round. It gives that round's prompt, or null if nothing happened. */
export function restoreCheckpoint(session: string, round: number): Promise<string | null> {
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
    const choice = await ask<CheckpointChoice>((answer) => (
      <CheckpointDialog round={round} since={since} answer={answer} />
    ));
    if (!choice) return null;
    const target = { session, round, ...choice };

    let prompt: string | null = null;
    async function restore(resolutions: Resolution[]): Promise<UndoReport | null> {
      const parameters = { ...target, resolutions };
      const result = await sender((stop_round) => call("sessions.restore_checkpoint", { ...parameters, stop_round }));
      if (result?.restored) prompt = result.prompt;
      return result?.undo ?? null;
    }

    const undo =
      choice.revert_files && since.report ? await settle("Revert", since.report, restore) : await restore([]);
    if (prompt === null) return null;
    if (undo && !changedNothing(undo)) {
      const action = { label: "Redo files", run: () => redo({ session }) };
      showToast({ message: `Went back, and reverted ${subjectOf(undo)}`, detail: detailOf(undo), action });
    } else {
      showToast({ message: "Went back. No file changed.", detail: undo ? detailOf(undo) : undefined });
    }
    return prompt;
  });
}
