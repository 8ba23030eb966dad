import { create } from "zustand";
import { call, onNotice, toWireError, type WireError } from "../../../api";
import { showError } from "../../../kit/toast";

export type Download =
  | { state: "running"; ticket: string; bytes: number; total: number }
  | { state: "failed"; error: WireError }
  | { state: "done" };

/** By sidecar. A download goes on when its page is left. */
export const useDownloads = create<Record<string, Download | undefined>>(() => ({}));

export async function download(name: string): Promise<void> {
  if (useDownloads.getState()[name]?.state === "running") return;
  const ticket = crypto.randomUUID();
  const show = (next?: Download): void => useDownloads.setState({ [name]: next });
  show({ state: "running", ticket, bytes: 0, total: 0 });
  const stopListening = onNotice((notice) => {
    if (notice.type !== "sidecar_progress" || notice.ticket !== ticket) return;
    show({ state: "running", ticket, bytes: notice.bytes, total: notice.total });
  });
  try {
    await call("sidecars.install", { name, ticket });
    show({ state: "done" });
  } catch (thrown) {
    const error = toWireError(thrown);
    show(error.code === "cancelled" ? undefined : { state: "failed", error });
  } finally {
    stopListening();
  }
}

export function cancelDownload(name: string): void {
  const current = useDownloads.getState()[name];
  if (current?.state === "running") call("sidecars.cancel", { ticket: current.ticket }).catch(showError);
}
