import type { Session } from "../../api";

/** What the rest of the window lends to the worktrees. */
export interface Host {
  workspace: string;
  sessions: readonly Session[];
  onShowSession(session: string): void;
  onShowSourceControl(): void;
  onOpenWorkspace(folder: string): Promise<void>;
  onOpenSettings(): void;
  /** Asks who makes commits, and tells git. False if the user declines. */
  askIdentity(): Promise<boolean>;
  /** Its files are gone. */
  onRemoved(folder: string): void;
}
