import { useState } from "react";
import { type CheckpointResult, call, type Steering } from "../../api";
import { requestFork } from "../../kit/sessions";
import { showError } from "../../kit/toast";
import type { Actions, Revision } from "./actions";
import { focusComposer, returnToComposer } from "./composer/requests";
import type { Writing } from "./composer/useWriting";
import { asWritten, type PromptText } from "./transcript/prompts";
import type { Round } from "./transcript/transcript";

export interface PromptSource {
  writing: Writing;
  onSessionChange(session: string): void;
  /** Gives null when the user backed out. */
  onRestoreCheckpoint(session: string, round: number, resending?: boolean): Promise<CheckpointResult | null>;
}

export type PromptActions = Pick<Actions, "restore" | "fork" | "revision" | "revise" | "resend" | "withdraw">;

function giveBack(sent: PromptText): void {
  const { prompt, attachments } = asWritten(sent);
  returnToComposer(prompt, attachments);
}

/** The ways to go back on something that was said. */
export function usePrompts({ writing, onSessionChange, onRestoreCheckpoint }: PromptSource): PromptActions {
  const { session } = writing;
  const [edited, setEdited] = useState<{ session: string | null; revision: Revision | null } | null>(null);
  const revise = (revision: Revision | null): void => setEdited({ session, revision });

  async function restore(id: string, round: number): Promise<void> {
    const restored = await onRestoreCheckpoint(id, round);
    if (!restored) return;
    revise(null);
    giveBack(restored);
  }

  async function resend(id: string, { round, prompt, attachments }: Revision): Promise<void> {
    if (!(await onRestoreCheckpoint(id, round, true))) return;
    revise(null);
    if (await writing.send(prompt, { attachments })) focusComposer();
    else returnToComposer(prompt, attachments);
  }

  async function fork(id: string, round?: Round): Promise<void> {
    const copy = await requestFork({ session: id, before_round: round?.number });
    if (!copy) return;
    onSessionChange(copy.id);
    if (round?.origin === "prompt") giveBack(round);
    else focusComposer();
  }

  async function withdraw(id: string, message: Steering): Promise<void> {
    await call("rounds.withdraw", { session: id, id: message.id });
    giveBack({ prompt: message.text, attachments: message.attachments });
  }

  function inSession<Given extends unknown[]>(work: (id: string, ...given: Given) => Promise<void>) {
    return (...given: Given): void => {
      if (session !== null) work(session, ...given).catch(showError);
    };
  }

  return {
    revision: edited?.session === session ? edited.revision : null,
    revise,
    restore: inSession(restore),
    resend: inSession(resend),
    fork: inSession(fork),
    withdraw: inSession(withdraw),
  };
}
