import { call, type Session } from "../../api";
import { showError, showToast } from "../../kit/toast";

/** Archives a session, or brings an archived one back. */
export async function toggleArchived({ id, title, archived }: Session): Promise<void> {
  await call("sessions.label", { session: id, archived: !archived });
  showToast({
    message: `${archived ? "Unarchived" : "Archived"} “${title}”`,
    detail: archived ? undefined : "A search still finds it.",
    action: { label: "Undo", run: () => call("sessions.label", { session: id, archived }).catch(showError) },
  });
}
