import { createContext, type ReactNode, useContext } from "react";
import type { AnswerApproval, Attachment, Job, Steering } from "../../api";
import type { PromptText } from "./transcript/prompts";
import type { Round } from "./transcript/transcript";

export type Decision = Pick<AnswerApproval, "allow" | "always" | "values" | "answers">;

/** An earlier prompt that is being rewritten. */
export interface Revision extends PromptText {
  round: number;
}

/** What the rows of the conversation can do. */
export interface Actions {
  /** Where relative paths start: the workspace, or the worktree in which the session was at that row. */
  workspace: string;
  /** All whose files can be opened: the workspace, the added folders and the worktrees. */
  folders: string[];
  /** In a replay, the sequence number up to which the rows show. They then offer nothing that acts on the session. */
  moment: number | null;
  /** A prompt is on its way, so no other may be sent. */
  sending: boolean;
  send(prompt: string, attachments?: Attachment[]): void;
  stop(): void;
  /** Takes a queued message back to the composer. */
  withdraw(message: Steering): void;
  carryOutPlan(): void;
  /** Null for an external agent, which keeps its own context. */
  compact: (() => void) | null;
  answer(call: string, decision: Decision): void;
  /** Remembers what to tell the model if the call is denied, by whichever button or key. */
  notes: Map<string, string>;
  restore(round: number): void;
  /** Copies the session, or its part before a round, whose prompt then waits in the composer. */
  fork(round?: Round): void;
  revision: Revision | null;
  revise(revision: Revision | null): void;
  resend(revision: Revision): void;
  openSession(session: string): void;
  openFile(path: string, line?: number): void;
  openSettings(): void;
  /** The session's jobs that this process knows. */
  jobs: Job[];
  showJob(pid: number): void;
  /** The session is a subagent's, or by default the chat's own. */
  showOriginal(id: string, title: string, session?: string): void;
  renderCard(round: number): ReactNode;
}

export const ActionsContext = createContext<Actions | null>(null);

export function useActions(): Actions {
  const actions = useContext(ActionsContext);
  if (!actions) throw new Error("A row of the conversation was rendered outside the chat.");
  return actions;
}
