import { call, type Redo, type UndoReport } from "../../../api";
import { flushBuffers } from "../../../kit/buffers";
import { showToast } from "../../../kit/toast";
import { offeringToStop, perform } from "./ask";
import { detailOf, settle } from "./settle";
import { changedNothing, subjectOf } from "./words";

export type RedoTarget = Pick<Redo, "session" | "round" | "all" | "paths">;

export async function redo(target: RedoTarget): Promise<void> {
  await perform("Redoing…", target, async () => {
    const sender = offeringToStop("redo");
    const send = (extra: Partial<Redo>): Promise<UndoReport | null> =>
      sender((stop_round) => call("review.redo", { ...target, stop_round, ...extra }));

    await flushBuffers();
    const dryRun = await send({ dry_run: true });
    const report = dryRun && (await settle("Redo", dryRun, (resolutions) => send({ resolutions })));
    if (!report) return;
    const message = changedNothing(report) ? "Nothing was redone" : `Redid ${subjectOf(report)}`;
    showToast({ message, detail: detailOf(report) });
  });
}
