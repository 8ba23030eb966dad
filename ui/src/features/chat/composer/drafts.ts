import { readStored, useStored, writeStored } from "../../../kit/stored";

/** Null is the session that is not started yet. */
type SessionId = string | null;

function keyOf(session: SessionId): string {
  return `chat.draft.${session ?? "new"}`;
}

export function useDraft(session: SessionId): string {
  return useStored(keyOf(session), "")[0];
}

export function readDraft(session: SessionId): string {
  return readStored(keyOf(session), "");
}

export function writeDraft(session: SessionId, text: string): void {
  writeStored(keyOf(session), text || null);
}

/** Drops the text that was sent. What was typed meanwhile follows to the session that took it. */
export function consumeDraft(from: SessionId, to: string, sent: string): void {
  const draft = readDraft(from);
  writeDraft(from, "");
  writeDraft(to, draft.startsWith(sent) ? draft.slice(sent.length).trimStart() : draft);
}
