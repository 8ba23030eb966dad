import { Maximize2, MessageSquare, Minimize2, Plus } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { call, type WorkspaceInfo } from "../../api";
import { Button, IconButton } from "../../kit/Button";
import { type Command, useCommands } from "../../kit/commands";
import { EmptyState, ErrorState, Loading } from "../../kit/states";
import { showError } from "../../kit/toast";
import { type Actions, ActionsContext, ALLOW_KEYS, DENY_KEYS } from "./actions";
import styles from "./Chat.module.css";
import { Composer } from "./composer/Composer";
import { consumeDraft } from "./composer/drafts";
import { focusComposer, returnToComposer } from "./composer/requests";
import { Conversation, type ConversationHandle } from "./list/Conversation";
import { Problem } from "./Problem";
import { askingCall, latestRound, type Round, runningRound } from "./transcript/transcript";
import { useSession } from "./transcript/useSession";
import { useRounds } from "./useRounds";

export interface ChatProps {
  workspace: WorkspaceInfo;
  session: string | null;
  onSessionChange(session: string | null): void;
  modelName: string | null;
  onOpenSettings(): void;
  onOpenFile(path: string, line?: number): void;
  renderRoundCard(session: string, round: number): ReactNode;
  /** Gives that round's prompt, or null when the user backed out. */
  onRestoreCheckpoint(session: string, round: number): Promise<string | null>;
  widened: boolean;
  onToggleWide(): void;
}

export function Chat(props: ChatProps): ReactNode {
  const { workspace, session, onSessionChange, widened } = props;
  const { transcript, title, error, reload } = useSession(session);
  const sender = useRounds(workspace.path, session, onSessionChange);
  const conversation = useRef<ConversationHandle>(null);
  const [notes] = useState(() => new Map<string, string>());
  const shownSession = useRef(session);
  useLayoutEffect(() => {
    shownSession.current = session;
  }, [session]);

  const running = transcript && runningRound(transcript);
  const asking = running && askingCall(running);

  async function send(prompt: string, isDraft: boolean): Promise<void> {
    const started = await sender.start(prompt.trim());
    if (started === null) return;
    if (isDraft) consumeDraft(session, started, prompt);
    if (shownSession.current !== session) return;
    if (started !== session) onSessionChange(started);
    conversation.current?.jumpToEnd();
  }

  function stop(): void {
    // If the round's process has died, no event will say so, but a fresh load does.
    if (session !== null) call("rounds.stop", { session }).catch(showError).finally(reload);
  }

  function answer(id: string, allow: boolean): void {
    const note = allow ? undefined : notes.get(id)?.trim() || undefined;
    if (session !== null) call("rounds.answer", { session, call: id, allow, note }).catch(showError);
  }

  async function restore(round: number): Promise<void> {
    const prompt = session === null ? null : await props.onRestoreCheckpoint(session, round);
    if (prompt !== null) returnToComposer(prompt);
  }

  function startSession(): void {
    onSessionChange(null);
    focusComposer();
  }

  const commands: Command[] = [];
  if (running) commands.push({ id: "chat.stop", title: "Chat: Stop the round", keys: "Escape", run: stop });
  if (asking) {
    const { id } = asking.call;
    commands.push(
      { id: "chat.allow", title: "Chat: Allow the call", keys: ALLOW_KEYS, run: () => answer(id, true) },
      { id: "chat.deny", title: "Chat: Deny the call", keys: DENY_KEYS, run: () => answer(id, false) },
    );
  }
  useCommands(commands);

  const actions: Actions = {
    workspace: workspace.path,
    sending: sender.sending,
    send: (prompt) => void send(prompt, false),
    answer,
    notes,
    restore: (round) => void restore(round).catch(showError),
    openFile: props.onOpenFile,
    openSettings: props.onOpenSettings,
    renderCard: (round) => (session === null ? null : props.renderRoundCard(session, round)),
  };

  const heading = title ?? (session === null ? "New session" : "Session");
  return (
    <div className={styles.chat}>
      <div className={styles.header}>
        <h2 className={styles.title} title={heading}>
          {heading}
        </h2>
        <Button variant="ghost" icon={Plus} aria-label="New session" onClick={startSession}>
          New
        </Button>
        <IconButton
          icon={widened ? Minimize2 : Maximize2}
          size={14}
          label={widened ? "Narrow the chat" : "Widen the chat"}
          onClick={() => props.onToggleWide()}
        />
      </div>
      <ActionsContext value={actions}>
        <div className={styles.body}>
          {!transcript &&
            (error ? <ErrorState error={error} onRetry={reload} /> : <Loading label="Loading the session…" />)}
          {transcript?.sections.length === 0 && <Invitation workspace={workspace} />}
          {transcript && transcript.sections.length > 0 && (
            <Conversation key={session} ref={conversation} transcript={transcript} asking={asking !== null} />
          )}
        </div>
      </ActionsContext>
      <div className={styles.foot}>
        {transcript && error && (
          <Problem error={error} onOpenSettings={props.onOpenSettings}>
            <Button onClick={reload}>Reload the session</Button>
          </Problem>
        )}
        {sender.error && <Problem error={sender.error} onOpenSettings={props.onOpenSettings} />}
        <Composer
          session={session}
          modelName={props.modelName}
          scripted={workspace.tour}
          phase={running ? (running.stopping ? "stopping" : "running") : sender.sending ? "sending" : "idle"}
          onSend={(draft) => void send(draft, true)}
          onStop={stop}
          onOpenSettings={props.onOpenSettings}
        />
      </div>
      <p className="visually-hidden" aria-live="polite">
        {announcement(transcript && latestRound(transcript))}
      </p>
    </div>
  );
}

function Invitation({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  return workspace.tour ? (
    <EmptyState icon={MessageSquare} title="Send the prompt to start the tour">
      The replies are scripted. The edits, the commands and Undo are real.
    </EmptyState>
  ) : (
    <EmptyState icon={MessageSquare} title={`What should change in ${workspace.name}?`}>
      Describe it below. The agent reads and edits files, and asks before it runs a command. Afterwards you keep or undo
      what it changed.
    </EmptyState>
  );
}

/** For screen readers, which would drown in a live region around the streamed text. */
function announcement(round: Round | null): string {
  if (!round) return "";
  if (askingCall(round)) return "The agent needs your approval.";
  return `The agent ${round.end ? "has ended" : "is working on"} its turn.`;
}
