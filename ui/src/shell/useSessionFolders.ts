import { useEffect } from "react";
import type { Sessions } from "../features/sessions";
import { useNotices } from "../kit/notices";
import { useWorktrees } from "../kit/worktrees";
import { watchWorktree } from "./workspace";

export interface SessionFolders {
  /** Those beyond the workspace whose files can be edited: the sessions' added folders, and the worktrees. */
  editable: string[];
  /** The worktrees that exist, and that of the session on screen. Null while that is not known. */
  worktrees: { all: string[]; current: string | null } | null;
}

/** Where the workspace's sessions work. The worktree of the one on screen is watched, as the workspace is. */
export function useSessionFolders(sessions: Sessions, shown: string | null): SessionFolders {
  const { list, error } = useWorktrees();
  const others = list?.filter(({ current }) => !current) ?? [];
  const gone = others.filter(({ missing }) => missing).map(({ folder }) => folder);
  const working = sessions.list?.flatMap(({ worktree }) => worktree ?? []) ?? [];
  const linked = others.filter(({ main }) => !main).map(({ folder }) => folder);
  const all = [...new Set([...linked, ...working])].filter((folder) => !gone.includes(folder)).sort();
  const own = sessions.list?.find(({ id }) => id === shown)?.worktree;
  const current = all.find((folder) => folder === own) ?? null;

  useEffect(() => {
    if (current) watchWorktree(current);
  }, [current]);
  // After a lost connection, the process at the other end may be a new one that watches nothing.
  useNotices((notice) => notice.type === "lagged" && current && watchWorktree(current));

  const used = sessions.list?.flatMap(({ worktrees }) => worktrees) ?? [];
  const added = sessions.list?.flatMap(({ folders }) => folders) ?? [];
  const listed = sessions.error !== null || (sessions.list !== null && (shown === null || sessions.known.has(shown)));
  const known = listed && (used.length === 0 || Boolean(list ?? error));
  return {
    // The longest comes first, as one may lie inside another.
    editable: [...added, ...used, ...others.map(({ folder }) => folder)].sort(
      (one, other) => other.length - one.length,
    ),
    worktrees: known ? { all, current } : null,
  };
}
