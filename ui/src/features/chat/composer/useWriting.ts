import { useEffect, useLayoutEffect, useRef } from "react";
import type { Agent, Session, WorkspaceInfo } from "../../../api";
import { useAgents } from "../../../kit/agents";
import { useNotices } from "../../../kit/notices";
import type { Answer } from "../../../kit/useAnswer";
import { type SessionSetup, useSetup } from "../setup/useSetup";
import { commandName } from "../typed/syntax";
import { type RoundOptions, type Sender, type Taken, useRounds } from "../useRounds";
import { MOST_ATTACHMENTS } from "./attachments";
import {
  consumeDraft,
  type Draft,
  EMPTY_DRAFT,
  forgetUnstoredOfNewSession,
  isEmpty,
  readDraft,
  type SessionId,
  writeDraft,
} from "./drafts";
import { withEditorContext } from "./editorContext";
import { forgetPrompts, rememberPrompt } from "./history";
import { forgetQueued } from "./steering";

export interface WritingSource {
  workspace: WorkspaceInfo;
  session: SessionId;
  /** Null while it loads. */
  loaded: Session | null;
  onSessionChange(session: SessionId): void;
  /** The session on screen took a prompt or a command. */
  onSent(): void;
  onUndo(session: string): void;
  onRedo(session: string): void;
}

export interface Writing extends Pick<Sender, "sending" | "failure"> {
  workspace: WorkspaceInfo;
  session: SessionId;
  setup: SessionSetup;
  agents: Answer<Agent[]>;
  /** Starts a round, and leaves the draft alone. False when it was refused. */
  send(prompt: string, options?: RoundOptions): Promise<boolean>;
  /** Runs the draft as a command, steers the running round with it, or starts a round. */
  sendDraft(running: boolean): void;
  /** Sends a prompt that was not written in the chat, and shows the session that took it. */
  sendFromElsewhere: Sender["deliver"];
  /** Shows a new session in a worktree. It takes over the draft of the one that was not started. */
  startIn(worktree: string): Promise<void>;
  /** Shows a new session with this agent. The draft goes along. */
  startWith(agent: string): void;
}

/** All that the chat sends, and what becomes of the draft when it does. */
export function useWriting(source: WritingSource): Writing {
  const { workspace, session, onSessionChange } = source;
  const agents = useAgents(workspace);
  const setup = useSetup({
    workspace: workspace.path,
    id: session,
    session: source.loaded,
    agents: agents.value,
    onStarted: (started) => enter(started, EMPTY_DRAFT),
  });
  const sender = useRounds(workspace.path, session, setup, onSessionChange);
  const shown = useRef(session);
  useLayoutEffect(() => {
    shown.current = session;
  }, [session]);
  useEffect(() => forgetUnstoredOfNewSession, []);

  useNotices((notice) => {
    if (notice.type !== "session_deleted" || notice.workspace !== workspace.path) return;
    if (notice.session === session) {
      if (isEmpty(readDraft(null))) writeDraft(null, readDraft(session));
      onSessionChange(null);
    }
    writeDraft(notice.session, EMPTY_DRAFT);
    forgetPrompts(notice.session);
    forgetQueued(notice.session);
  });

  /** Goes on in the session that took this much of the draft. */
  function enter(next: SessionId, sent: Draft): void {
    consumeDraft(session, next, sent);
    if (session === null && next !== null) setup.forgetMode();
    if (shown.current !== session) return;
    if (next !== session) onSessionChange(next);
    source.onSent();
  }

  async function send(prompt: string, options?: RoundOptions): Promise<boolean> {
    const taken = await sender.start(prompt, options);
    if (taken) source.onSent();
    return taken !== null;
  }

  async function sendDraft(running: boolean): Promise<void> {
    const draft = readDraft(session);
    const { text } = draft;
    const textAlone = { ...EMPTY_DRAFT, text };
    const bare = text.trimEnd();
    const command = commandName(text);
    // What follows the command is the new session's draft.
    if (command === "/new") return enter(null, { ...EMPTY_DRAFT, text: command });
    if (session !== null && (bare === "/undo" || bare === "/redo")) {
      enter(session, textAlone);
      return (bare === "/undo" ? source.onUndo : source.onRedo)(session);
    }
    const full = draft.attachments.length >= MOST_ATTACHMENTS;
    const attachments = full ? draft.attachments : withEditorContext(draft.attachments);
    let taken: Taken | null;
    if (command) taken = await sender.runTyped({ text, attachments });
    else if (running) taken = await sender.steer({ text, attachments });
    else taken = await sender.start(text, { attachments });
    if (!taken) return;
    rememberPrompt(taken.session, bare);
    enter(taken.session, taken.forModel ? draft : textAlone);
  }

  return {
    workspace,
    session,
    setup,
    agents,
    sending: sender.sending,
    failure: sender.failure,
    send,
    sendDraft: (running) => void sendDraft(running),
    async startIn(worktree) {
      const started = await setup.startIn(worktree);
      consumeDraft(null, started, EMPTY_DRAFT);
      setup.forgetMode();
      onSessionChange(started);
    },
    startWith(agent) {
      setup.chooseForNew({ agent });
      if (session === null) return;
      if (isEmpty(readDraft(null))) consumeDraft(session, null, EMPTY_DRAFT);
      onSessionChange(null);
    },
    async sendFromElsewhere(...what) {
      const taken = await sender.deliver(...what);
      enter(taken.session, EMPTY_DRAFT);
      return taken;
    },
  };
}
