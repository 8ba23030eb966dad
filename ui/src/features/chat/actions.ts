import { createContext, type ReactNode, useContext } from "react";
import type { AnswerApproval, Job } from "../../api";

export const ALLOW_KEYS = "Mod+Enter";
export const ALWAYS_KEYS = "Mod+Alt+Enter";
export const DENY_KEYS = "Mod+Shift+Enter";

export type Decision = Pick<AnswerApproval, "allow" | "always" | "values">;

/** What the rows of the conversation can do. */
export interface Actions {
  workspace: string;
  /** The folders that were added to the session. */
  folders: string[];
  /** A prompt is on its way, so no other may be sent. */
  sending: boolean;
  send(prompt: string): void;
  carryOutPlan(): void;
  answer(call: string, decision: Decision): void;
  /** Remembers what to tell the model if the call is denied, by whichever button or key. */
  notes: Map<string, string>;
  restore(round: number): void;
  openFile(path: string, line?: number): void;
  openSettings(): void;
  /** The session's jobs that this process knows. */
  jobs: Job[];
  showJob(pid: number): void;
  showOriginal(id: string, title: string): void;
  renderCard(round: number): ReactNode;
}

export const ActionsContext = createContext<Actions | null>(null);

export function useActions(): Actions {
  const actions = useContext(ActionsContext);
  if (!actions) throw new Error("A row of the conversation was rendered outside the chat.");
  return actions;
}
