import { create } from "zustand";
import { call, type GitOutcome, toWireError } from "../../../api";
import { countOf, grouped } from "../../../kit/format";
import { useRepository } from "../../../kit/repository";
import { showToast } from "../../../kit/toast";
import { choose } from "../dialogs/choose";
import { host, isOpen, refreshStatus, repository } from "../store";
import { OPERATIONS } from "../words";
import { attempt, report } from "./acting";
import { isAmending, readMessage, replaceMessage, spendMessage } from "./message";
import { push } from "./remotes";
import { newTicket, stagingDone } from "./running";
import { stage, stageAll } from "./staging";

interface CommitBox {
  committing: boolean;
  /** The ticket of the message that the model is writing. */
  writing: string | null;
  /** Of the latest commit, until it is dismissed. */
  outcome: GitOutcome | null;
  /** The box takes the focus once it is there. */
  wantsFocus: boolean;
  lacksMessage: boolean;
}

export const useCommitBox = create<CommitBox>(() => ({
  committing: false,
  writing: null,
  outcome: null,
  wantsFocus: false,
  lacksMessage: false,
}));

export function focusMessage(): void {
  host().showSidebar();
  useCommitBox.setState({ wantsFocus: useRepository.getState().repository !== null });
}

function conflictsRemain(): boolean {
  const count = repository()?.conflicted.length ?? 0;
  if (count === 0) return false;
  host().showSidebar();
  showToast({ message: `Resolve the conflicts in ${countOf(count, "file")} first` });
  return true;
}

/** With nothing staged, it offers to stage everything, or the tracked files. */
async function hasStaged(verb: string): Promise<boolean> {
  if (!repository()?.staged.length) await refreshStatus();
  const { staged = [], unstaged = [], untracked = [], omitted = 0, operation } = repository() ?? {};
  if (staged.length > 0 || isAmending() || operation === "merge") return true;
  const count = unstaged.length + untracked.length + omitted;
  if (count === 0) {
    showToast({ message: "There is nothing to commit" });
    return false;
  }
  const fresh = untracked.length > 0 ? `, ${grouped(untracked.length)} of them untracked` : "";
  const description = `There are changes in ${countOf(count, "file")}${fresh}.`;
  const [all, tracked] = [`Stage All and ${verb}`, `Stage Tracked and ${verb}`];
  // Each list is cut at the same length, so the shorter one is whole.
  const mixed = unstaged.length > 0 && untracked.length > 0 && (omitted === 0 || unstaged.length < untracked.length);
  const choice = await choose({ title: "Nothing is staged", description, choices: mixed ? [all, tracked] : [all] });
  return choice !== null && (choice === tracked ? stage(unstaged) : stageAll());
}

async function commitNow(): Promise<boolean> {
  const { workspace } = host();
  const [message, amend] = [readMessage(), isAmending()];
  await stagingDone();
  if (!isOpen(workspace) || conflictsRemain()) return false;
  if (message.trim() === "" && !amend) {
    useCommitBox.setState({ lacksMessage: true });
    focusMessage();
    return false;
  }
  if (!(await hasStaged("Commit")) || !isOpen(workspace)) return false;
  const outcome = await attempt({ type: "commit", message, amend }, amend ? "Amending" : "Committing");
  if (outcome.error?.code === "cancelled") return false;
  useCommitBox.setState({ outcome });
  if (outcome.error) host().showSidebar();
  else spendMessage(message);
  return !outcome.error;
}

export async function commit(): Promise<boolean> {
  if (useCommitBox.getState().committing) return false;
  useCommitBox.setState({ committing: true, outcome: null });
  return commitNow().finally(() => useCommitBox.setState({ committing: false }));
}

export async function commitAndPush(): Promise<void> {
  if (await commit()) await push();
}

/** Goes on with a merge, a rebase or the like. A message that the user has edited is the one that is committed. */
export async function continueOperation(): Promise<void> {
  await stagingDone();
  const { operation, prepared_message: prepared } = repository() ?? {};
  if (!operation || conflictsRemain()) return;
  const edited = prepared && readMessage() !== prepared.trimEnd();
  if ((operation === "merge" || edited) && (!(await commit()) || !repository()?.operation)) return;
  const outcome = await attempt({ type: "continue" }, OPERATIONS[operation].doing);
  report(outcome, repository()?.operation ? undefined : `The ${OPERATIONS[operation].name.toLowerCase()} is done`);
}

export async function generateMessage(): Promise<void> {
  const { workspace, openModelSettings } = host();
  await stagingDone();
  if (useCommitBox.getState().writing || !(await hasStaged("Generate")) || !isOpen(workspace)) return;
  const ticket = newTicket();
  focusMessage();
  useCommitBox.setState({ writing: ticket, lacksMessage: false });
  try {
    const { message } = await call("git.write_message", { workspace, amend: isAmending(), ticket });
    if (!isOpen(workspace)) return;
    const typed = readMessage();
    replaceMessage(message);
    if (typed.trim() === "") return;
    const putBack = (): unknown => isOpen(workspace) && replaceMessage(typed);
    showToast({ message: "The model's message replaced yours", action: { label: "Put Mine Back", run: putBack } });
  } catch (thrown) {
    const { code, message, hint } = toWireError(thrown);
    const unusable = code === "no_model" || code === "key_refused";
    const action = unusable ? { label: "Open Settings", run: openModelSettings } : undefined;
    if (code !== "cancelled") showToast({ message, detail: hint, error: true, action });
  } finally {
    useCommitBox.setState({ writing: null });
  }
}
