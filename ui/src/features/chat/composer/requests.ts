import { create } from "zustand";

type Edit = (draft: string) => string;

/** What others asked of the composer. A request waits here until a composer is there to take it. */
export const useComposerRequests = create<{ edits: Edit[] }>(() => ({ edits: [] }));

function request(edit: Edit): void {
  useComposerRequests.setState(({ edits }) => ({ edits: [...edits, edit] }));
}

export function takeComposerRequests(): Edit[] {
  const { edits } = useComposerRequests.getState();
  if (edits.length > 0) useComposerRequests.setState({ edits: [] });
  return edits;
}

export function focusComposer(): void {
  request((draft) => draft);
}

export function setComposerText(text: string): void {
  request(() => text);
}

/** Adds a paragraph after the draft. */
export function appendToComposer(text: string): void {
  request((draft) => (draft.trim() ? `${draft.trimEnd()}\n\n${text}` : text));
}

/** Puts a prompt back, above whatever else was being written. */
export function returnToComposer(prompt: string): void {
  request((draft) => (draft.trim() && draft.trim() !== prompt.trim() ? `${prompt}\n\n${draft}` : prompt));
}
