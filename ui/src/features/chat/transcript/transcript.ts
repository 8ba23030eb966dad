import type { ApprovalRequest, EditDetail, Event, Setup, Stop, ToolCall, WireError } from "../../../api";

export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

/** A running command keeps only this much of its output; `call_end` brings the rest. */
export const LIVE_OUTPUT_LIMIT = 64 * 1024;

export interface Reply {
  kind: "reply";
  key: string;
  text: string;
  reasoning: string;
}

export interface Call {
  kind: "call";
  key: string;
  call: ToolCall;
  /** `dropped` is a call whose round ended without a result for it. */
  phase: "queued" | "running" | "ended" | "dropped";
  /** The question that still waits for an answer. */
  approval: ApprovalRequest | null;
  /** What the user said on denying it. */
  note: string | null;
  startedAt: number | null;
  liveOutput: string;
  end: EventOf<"call_end"> | null;
}

export interface Retry {
  kind: "retry";
  key: string;
  reason: string;
  attempt: number;
  resumesAt: number;
}

export interface Warning {
  kind: "warning";
  key: string;
  message: string;
}

export interface Reviewed {
  kind: "reviewed";
  key: string;
  action: "undo" | "redo";
  paths: string[];
}

/** A command that the user typed in the composer. */
export interface Typed {
  kind: "typed";
  key: string;
  id: string;
  text: string;
  job: number | null;
  startedAt: number;
  end: EventOf<"typed_end"> | null;
}

/** What can come within a round, or between two. */
export type Aside = Warning | Reviewed | Typed;

export type Entry = Reply | Call | Retry | Aside;

export interface RoundEnd {
  /** `interrupted` is a round whose process went away before it could record an end. */
  stop: Stop | "interrupted";
  error: WireError | null;
}

export interface Round {
  kind: "round";
  key: string;
  number: number;
  prompt: string;
  model: string;
  scripted: boolean;
  setup: Setup | null;
  entries: Entry[];
  replies: number;
  /** The reply that is arriving. It stays out of `entries`, whose order must not depend on pieces. */
  streaming: Reply | null;
  lastEventAt: number;
  stopping: boolean;
  end: RoundEnd | null;
}

/** The rounds that restoring a checkpoint took out of the conversation. */
export interface Fold {
  kind: "fold";
  key: string;
  sections: (Round | Aside)[];
  filesKept: string[];
}

export type Section = Round | Fold | Aside;

export interface Transcript {
  /** Of the newest event that it holds. */
  sequence: number;
  sections: Section[];
}

export const emptyTranscript: Transcript = { sequence: 0, sections: [] };

export function latestRound(transcript: Transcript): Round | null {
  return transcript.sections.findLast((section) => section.kind === "round") ?? null;
}

export function runningRound(transcript: Transcript): Round | null {
  const last = transcript.sections.at(-1);
  return last?.kind === "round" && !last.end ? last : null;
}

export function callsOf(round: Round): Call[] {
  return round.entries.filter((entry) => entry.kind === "call");
}

export function editsOf({ end }: Call): EditDetail[] {
  return [...(end?.detail.edit ? [end.detail.edit] : []), ...(end?.detail.edits ?? [])];
}

/** The first call that waits for the user. */
export function askingCall(round: Round): Call | null {
  return callsOf(round).find((call) => call.approval) ?? null;
}

/** The record drops these once their reply or result is stored. */
export function isTransient(event: Event): boolean {
  return event.type === "reply_piece" || event.type === "call_output";
}
