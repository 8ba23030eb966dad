import { type CheckpointResult, call, type OnConflict, toWireError } from "../../../api";
import { flushBuffers } from "../../../kit/buffers";
import { showToast } from "../../../kit/toast";
import { ask, offeringToStop, perform } from "./ask";
import { CheckpointDialog, type FilesSince } from "./CheckpointDialog";
import { redo } from "./redo";
import { undoRequest } from "./request";
import { detailOf } from "./settle";
import { changedNothing, subjectOf } from "./words";

/** Asks, then rewinds the conversation to before the round. It gives that round's prompt, or null if nothing happened. */
export function restoreCheckpoint(session: string, round: number): Promise<string | null> {
  return perform("Restoring…", { session, round }, async () => {
    const sender = offeringToStop("restore");
    const request = undoRequest({ session, round, include_kept: true, dry_run: true });

    await flushBuffers();
    // The conversation can go back even when the files cannot.
    const since: FilesSince | null = await sender((stop_round) => call("review.undo", { ...request, stop_round })).then(
      (report) => report && { report },
      (thrown: unknown) => ({ error: toWireError(thrown) }),
    );
    if (!since) return null;
    const files = await ask<"revert" | "keep">((answer) => (
      <CheckpointDialog round={round} since={since} answer={answer} />
    ));
    if (!files) return null;

    async function restore(on_conflict: OnConflict): Promise<CheckpointResult | null> {
      await flushBuffers();
      const parameters = { session, round, revert_files: files === "revert", on_conflict };
      return sender((stop_round) => call("sessions.restore_checkpoint", { ...parameters, stop_round }));
    }

    let result = await restore("abort");
    while (result && !result.restored) {
      const conflicts = result.undo?.conflicts ?? [];
      if (conflicts.length === 0) throw new Error("The checkpoint could not be restored.");
      const { CheckpointConflictsDialog } = await import("../conflicts/dialogs");
      const choice = await ask<OnConflict>((answer) => (
        <CheckpointConflictsDialog conflicts={conflicts} answer={answer} />
      ));
      result = choice && (await restore(choice));
    }
    if (!result) return null;

    const { undo } = result;
    if (undo && !changedNothing(undo)) {
      const action = { label: "Redo files", run: () => redo({ session }) };
      showToast({ message: `Went back, and reverted ${subjectOf(undo)}`, detail: detailOf(undo), action });
    } else {
      showToast({ message: "Went back. No file changed.", detail: undo ? detailOf(undo) : undefined });
    }
    return result.prompt;
  });
}
