import type { ReactNode } from "react";
import { create } from "zustand";
import { ApiError } from "../../../api";
import { Button } from "../../../kit/Button";
import { Dialog } from "../../../kit/Dialog";
import { showError } from "../../../kit/toast";

interface Question {
  id: number;
  dialog: ReactNode;
  cancel(): void;
}

/** The open question, and what is being done. `ReviewHost` draws both. */
export const useFlow = create<{ question: Question | null; activity: string | null }>(() => ({
  question: null,
  activity: null,
}));

let questions = 0;

/** Shows a dialog until it answers. Null means that the user cancelled. */
export function ask<Answer>(render: (answer: (value: Answer | null) => void) => ReactNode): Promise<Answer | null> {
  return new Promise((resolve) => {
    const answer = (value: Answer | null): void => {
      useFlow.setState({ question: null });
      resolve(value);
    };
    useFlow.setState({ question: { id: ++questions, dialog: render(answer), cancel: () => answer(null) } });
  });
}

let queue: Promise<unknown> = Promise.resolve();
const queued = new Set<string>();

/**
 * Runs actions one after another, in the order of the clicks, and shows their errors. An action that
 * is waiting or running already is dropped, so a double click does it once.
 */
export function perform<Result>(
  activity: string,
  identity: object,
  action: () => Promise<Result>,
): Promise<Result | null> {
  const key = activity + JSON.stringify(identity);
  if (queued.has(key)) return Promise.resolve(null);
  queued.add(key);
  const result = queue.then(async () => {
    useFlow.setState({ activity });
    try {
      return await action();
    } catch (thrown) {
      showError(thrown);
      return null;
    } finally {
      queued.delete(key);
      useFlow.setState({ activity: null });
    }
  });
  queue = result;
  return result;
}

/** Sends a request. If a round is running, it offers to stop it and sends again. Null when the user declines. */
export type Sender = <Result>(send: (stopRound: boolean) => Promise<Result>) => Promise<Result | null>;

/** One for each action, so that it asks at most once. */
export function offeringToStop(verb: string): Sender {
  let agreed = false;
  return async (send) => {
    try {
      return await send(agreed);
    } catch (thrown) {
      if (agreed || !(thrown instanceof ApiError) || thrown.code !== "busy") throw thrown;
    }
    agreed = (await ask<true>((answer) => <StopDialog verb={verb} answer={answer} />)) ?? false;
    return agreed ? send(true) : null;
  };
}

function StopDialog({ verb, answer }: { verb: string; answer(stop: true | null): void }): ReactNode {
  return (
    <Dialog
      open
      onClose={() => answer(null)}
      title="A round is still running"
      description="The agent may be changing these files right now, so it has to stop first."
      footer={
        <>
          <Button onClick={() => answer(null)}>Let it run</Button>
          <Button variant="primary" data-autofocus onClick={() => answer(true)}>
            Stop and {verb}
          </Button>
        </>
      }
    />
  );
}
