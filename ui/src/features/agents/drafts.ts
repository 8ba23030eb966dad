import type { Agent, AgentSource } from "../../api";
import { readStored, useStored, writeStored } from "../../kit/stored";

const DRAFTS_KEY = "agents.drafts";
const NO_DRAFTS: Draft[] = [];

/** Unsaved text, which outlives its tab and the window. */
export interface Draft {
  name: string;
  source: AgentSource;
  text: string;
  /** The saved text that it began as. Null for a new agent. */
  base: string | null;
}

/** A row of the list: a saved agent, unsaved text, or both. */
export interface Item {
  name: string;
  source: AgentSource;
  text: string;
  saved: Agent | null;
  draft: Draft | null;
}

export function useDrafts(): Draft[] {
  return useStored(DRAFTS_KEY, NO_DRAFTS)[0];
}

export function putDraft(draft: Draft): void {
  writeStored(DRAFTS_KEY, [...others(draft.name), draft]);
}

export function dropDraft(name: string): void {
  writeStored(DRAFTS_KEY, others(name));
}

export function editItem({ name, source, saved, draft }: Item, text: string): void {
  if (text === saved?.text) dropDraft(name);
  else putDraft({ name, source, text, base: draft ? draft.base : (saved?.text ?? null) });
}

/** After a save, what was typed meanwhile is based on what was saved. */
export function rebaseDraft(name: string, base: string): void {
  const draft = readStored(DRAFTS_KEY, NO_DRAFTS).find((one) => one.name === name);
  if (draft) putDraft({ ...draft, base });
}

function others(name: string): Draft[] {
  return readStored(DRAFTS_KEY, NO_DRAFTS).filter((draft) => draft.name !== name);
}

/** Unsaved text whose file is gone stays in the list, as a new agent does. */
export function toItems(agents: Agent[], drafts: Draft[]): Item[] {
  const listed = agents.map((saved): Item => {
    const draft = drafts.find(({ name, text }) => name === saved.name && text !== saved.text) ?? null;
    return { name: saved.name, source: saved.source, text: draft?.text ?? saved.text, saved, draft };
  });
  const unlisted = drafts
    .filter((draft) => !agents.some(({ name }) => name === draft.name))
    .map((draft): Item => ({ name: draft.name, source: draft.source, text: draft.text, saved: null, draft }))
    .sort((first, second) => first.name.localeCompare(second.name));
  return [...listed, ...unlisted];
}
