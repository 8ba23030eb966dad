import type { Session } from "../../api";
import { useNotices } from "../../kit/notices";
import { useAnswer } from "../../kit/useAnswer";

const MOST_MATCHES = 4;

/** The newest sessions whose titles hold a text, however old they are, archived ones too. A failure finds none. */
export function useTitleMatches(workspace: string | undefined, text: string): { matches: Session[]; behind: boolean } {
  const asks = workspace !== undefined && text !== "";
  const parameters = asks ? { workspace, title: text, limit: MOST_MATCHES } : null;
  const { value, current, reload } = useAnswer("sessions.list", parameters);
  useNotices((notice) => {
    const renamed = notice.type === "event" && notice.event.type === "configured";
    if (asks && (renamed || notice.type === "session_deleted")) reload();
  });
  const holds = ({ title }: Session): boolean => title.toLowerCase().includes(text.toLowerCase());
  return { matches: (asks && value?.filter(holds)) || [], behind: asks && !current };
}
