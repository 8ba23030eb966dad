import { useState } from "react";
import type { RecordHit, Session } from "../../api";
import { keyOfHit, openHit } from "./hits";
import { type HistorySearch, useHistorySearch } from "./useHistorySearch";
import { useTitleMatches } from "./useTitleMatches";

export type Result = { key: string } & ({ hit: RecordHit } | { session: Session });

export interface Results extends Omit<HistorySearch, "hits"> {
  /** The sessions that are named so, and then the hits. */
  items: Result[];
  /** The key of the one that was opened last. */
  opened: string | null;
  open(result: Result): void;
}

/** What the sidebar finds for a text. White space alone finds nothing. */
export function useResults(
  workspace: string,
  { text, everywhere }: { text: string; everywhere: boolean },
  onSelect: (session: string) => void,
): Results {
  const search = useHistorySearch(text.trim() ? { workspace: everywhere ? undefined : workspace, text } : null);
  const titles = useTitleMatches(workspace, text.trim());
  const [opened, setOpened] = useState<string | null>(null);
  // A session that is named by its first prompt would be listed twice.
  const isHit = ({ id }: Session): boolean => search.hits.some((hit) => hit.session === id && hit.place === "message");
  const named = search.text === "" ? [] : titles.matches.filter((session) => !isHit(session));
  return {
    ...search,
    behind: search.behind || titles.behind,
    items: [
      ...named.map((session) => ({ key: session.id, session })),
      ...search.hits.map((hit) => ({ key: keyOfHit(hit), hit })),
    ],
    opened,
    open(result) {
      setOpened(result.key);
      if ("hit" in result) openHit(result.hit, search.text);
      else onSelect(result.session.id);
    },
  };
}
