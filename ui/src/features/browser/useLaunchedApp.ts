import { useNotices } from "../../kit/notices";

/** Hears the address of an app that the chat's session starts now. An old session's events are not notices. */
export function useLaunchedApp(workspace: string, session: string | null, show: (url: string) => void): void {
  useNotices((notice) => {
    if (notice.type !== "event" || notice.workspace !== workspace || notice.event.type !== "call_end") return;
    const url = notice.event.detail.repo_setup?.url;
    // A first round may be under way before the chat knows its session.
    if (url && (session === null || session === notice.event.session)) show(url);
  });
}
