import { create } from "zustand";
import { call, onNotice, toWireError } from "../api";
import { showError, showToast } from "./toast";

/** Quicker work would only flash. */
const UNSHOWN_MS = 500;

export interface Work {
  ticket: string;
  /** Such as "Pruning the history". */
  label: string;
  /** Null until Belay has told it. */
  percent: number | null;
  cancelling: boolean;
}

/** The work that has lasted long enough to be shown. */
export const useLongWork = create<{ all: Work[] }>(() => ({ all: [] }));

function change(revise: (all: Work[]) => Work[]): void {
  useLongWork.setState(({ all }) => ({ all: revise(all) }));
}

function amend(ticket: string, fields: Partial<Work>): void {
  change((all) => all.map((work) => (work.ticket === ticket ? { ...work, ...fields } : work)));
}

/** `run` gives the ticket to its call, whose error is thrown when the user cancels. */
export async function withCancelAsError<Result>(
  label: string,
  run: (ticket: string) => Promise<Result>,
): Promise<Result> {
  const ticket = crypto.randomUUID();
  let percent: number | null = null;
  const timer = setTimeout(() => change((all) => [...all, { ticket, label, percent, cancelling: false }]), UNSHOWN_MS);
  const stopListening = onNotice((notice) => {
    if (notice.type !== "progress" || notice.ticket !== ticket) return;
    percent = notice.percent;
    amend(ticket, { percent });
  });
  try {
    return await run(ticket);
  } finally {
    clearTimeout(timer);
    stopListening();
    change((all) => all.filter((work) => work.ticket !== ticket));
  }
}

/** Null when the user cancelled it, and has been told so. */
export async function withCancel<Result>(
  label: string,
  run: (ticket: string) => Promise<Result>,
): Promise<Result | null> {
  try {
    return await withCancelAsError(label, run);
  } catch (thrown) {
    if (toWireError(thrown).code !== "cancelled") throw thrown;
    showToast({ message: `${label} was cancelled`, detail: "It changed nothing." });
    return null;
  }
}

export function cancelWork({ ticket }: Work): void {
  amend(ticket, { cancelling: true });
  call("calls.cancel", { ticket }).catch(showError);
}
