import { createContext, type ReactNode, useContext } from "react";

export const ALLOW_KEYS = "Mod+Enter";
export const DENY_KEYS = "Mod+Shift+Enter";

/** What the rows of the conversation can do. */
export interface Actions {
  workspace: string;
  /** A prompt is on its way, so no other may be sent. */
  sending: boolean;
  send(prompt: string): void;
  answer(call: string, allow: boolean): void;
  /** Remembers what to tell the model if the call is denied, by whichever button or key. */
  notes: Map<string, string>;
  restore(round: number): void;
  openFile(path: string, line?: number): void;
  openSettings(): void;
  renderCard(round: number): ReactNode;
}

export const ActionsContext = createContext<Actions | null>(null);

export function useActions(): Actions {
  const actions = useContext(ActionsContext);
  if (!actions) throw new Error("A row of the conversation was rendered outside the chat.");
  return actions;
}
