import { Maximize2, MessageSquare, Minimize2, Plus, Wrench } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { call, type Mode, type WorkspaceInfo } from "../../api";
import { useAgents } from "../../kit/agents";
import { Button, IconButton } from "../../kit/Button";
import { type Command, useCommands } from "../../kit/commands";
import { useNotices } from "../../kit/notices";
import { EmptyState, ErrorState, Loading } from "../../kit/states";
import { showError } from "../../kit/toast";
import { useJobs } from "../../kit/useJobs";
import { type Actions, ActionsContext, type Decision } from "./actions";
import styles from "./Chat.module.css";
import { approvalCommands } from "./calls/approvalCommands";
import { OriginalDialog } from "./calls/OriginalDialog";
import { Composer } from "./composer/Composer";
import { consumeDraft, readDraft, useDraft, writeDraft } from "./composer/drafts";
import { focusComposer, returnToComposer } from "./composer/requests";
import { Conversation, type ConversationHandle } from "./list/Conversation";
import { Problem, type ProblemProps } from "./Problem";
import { setupCommands } from "./setup/commands";
import { Folders } from "./setup/Folders";
import { MODES } from "./setup/modes";
import { AgentPicker, ModePicker } from "./setup/Pickers";
import { ToolsDialog } from "./setup/ToolsDialog";
import { useSetup } from "./setup/useSetup";
import { askingCall, latestRound, type Round, runningRound } from "./transcript/transcript";
import { useSession } from "./transcript/useSession";
import { commandName } from "./typed/syntax";
import { useRounds } from "./useRounds";

const PLAN_PROMPT = "Carry out the plan.";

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
  onOpenAgents(): void;
  /** Lets the user choose a folder. `add` rejects with the reason when it cannot be added. */
  onChooseFolder(add: (path: string) => Promise<void>): void;
  onUndo(session: string): void;
  onRedo(session: string): void;
  onShowJob(pid: number): void;
  /** Opens the chat's pane, for a command whose effect shows there. */
  onReveal(): void;
  widened: boolean;
  onToggleWide(): void;
}

export function Chat(props: ChatProps): ReactNode {
  const { workspace, session, onSessionChange, widened } = props;
  const { transcript, session: loaded, error, reload } = useSession(session);
  const agents = useAgents(workspace);
  const setup = useSetup({
    workspace: workspace.path,
    id: session,
    session: loaded,
    agents: agents.value,
    onStarted: (started) => enter(started, ""),
  });
  const sender = useRounds(workspace.path, session, setup, onSessionChange);
  const jobs = useJobs(workspace.path);
  const [showsTools, setShowsTools] = useState(false);
  const [original, setOriginal] = useState<{ session: string; id: string; title: string } | null>(null);
  const conversation = useRef<ConversationHandle>(null);
  const [notes] = useState(() => new Map<string, string>());
  const shownSession = useRef(session);
  useLayoutEffect(() => {
    shownSession.current = session;
  }, [session]);

  const running = transcript && runningRound(transcript);
  const asking = running && askingCall(running);

  const latest = transcript && latestRound(transcript);

  useNotices((notice) => {
    if (notice.type !== "session_deleted" || notice.workspace !== workspace.path) return;
    if (notice.session === session) {
      if (!readDraft(null)) writeDraft(null, readDraft(session));
      onSessionChange(null);
    }
    writeDraft(notice.session, "");
  });

  /** Goes on in the session that took this much of the draft. */
  function enter(started: string, sent: string): void {
    consumeDraft(session, started, sent);
    if (session === null) setup.forgetMode();
    if (shownSession.current !== session) return;
    if (started !== session) onSessionChange(started);
    conversation.current?.jumpToEnd();
  }

  async function sendDraft(draft: string): Promise<void> {
    const bare = draft.trimEnd();
    if (session !== null && (bare === "/undo" || bare === "/redo")) {
      enter(session, draft);
      return (bare === "/undo" ? props.onUndo : props.onRedo)(session);
    }
    const started = await (commandName(draft) ? sender.runTyped(draft) : sender.start(draft));
    if (started !== null) enter(started, draft);
  }

  async function send(prompt: string, mode?: Mode): Promise<void> {
    if ((await sender.start(prompt, mode)) !== null) conversation.current?.jumpToEnd();
  }

  function carryOutPlan(): void {
    void send(PLAN_PROMPT, "build");
    focusComposer();
  }

  function addFolder(): void {
    props.onChooseFolder(async (path) => {
      await setup.configure({ add_folder: path });
      props.onReveal();
    });
  }

  function removeFolder(path: string): void {
    setup.configure({ remove_folder: path }).then(focusComposer, showError);
  }

  function stop(): void {
    // If the round's process has died, no event will say so, but a fresh load does.
    if (session !== null) call("rounds.stop", { session }).catch(showError).finally(reload);
  }

  function answer(id: string, decision: Decision): void {
    const note = decision.allow ? undefined : notes.get(id)?.trim() || undefined;
    if (session !== null) call("rounds.answer", { session, call: id, note, ...decision }).catch(showError);
  }

  async function restore(round: number): Promise<void> {
    const prompt = session === null ? null : await props.onRestoreCheckpoint(session, round);
    if (prompt !== null) returnToComposer(prompt);
  }

  function startSession(): void {
    onSessionChange(null);
    focusComposer();
  }

  const showTools = (): void => setShowsTools(true);
  const commands: Command[] = setupCommands(setup, agents.value ?? [], {
    reveal: props.onReveal,
    showTools,
    addFolder,
    removeFolder,
  });
  if (running) commands.push({ id: "chat.stop", title: "Chat: Stop the round", keys: "Escape", run: stop });
  if (latest?.setup?.mode === "plan" && latest.end?.stop === "done") {
    commands.push({ id: "chat.carryOut", title: "Chat: Carry out the plan", run: carryOutPlan });
  }
  if (asking?.approval) {
    const show = (): void => {
      props.onReveal();
      conversation.current?.jumpToEnd();
    };
    commands.push(...approvalCommands(asking.approval, (decision) => answer(asking.call.id, decision), show));
  }
  useCommands(commands);

  const actions: Actions = {
    workspace: workspace.path,
    folders: setup.folders,
    sending: sender.sending,
    send: (prompt) => void send(prompt),
    carryOutPlan,
    answer,
    notes,
    restore: (round) => void restore(round).catch(showError),
    openFile: props.onOpenFile,
    openSettings: props.onOpenSettings,
    jobs: jobs.list?.filter((job) => job.session === session) ?? [],
    showJob: props.onShowJob,
    showOriginal: (id, title) => session !== null && setOriginal({ session, id, title }),
    renderCard: (round) => (session === null ? null : props.renderRoundCard(session, round)),
  };

  const heading = loaded?.title ?? (session === null ? "New session" : "Session");
  return (
    <div className={styles.chat}>
      <div className={styles.header}>
        <h2 className={styles.title} title={heading}>
          {heading}
        </h2>
        <IconButton icon={Wrench} size={14} label="Tools of this session" onClick={showTools} />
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
        {sender.failure && <Refusal session={session} {...sender.failure} onOpenSettings={props.onOpenSettings} />}
        <Composer
          workspace={workspace.path}
          session={session}
          modelName={props.modelName}
          scripted={workspace.tour}
          running={running !== null}
          sending={sender.sending}
          invitation={MODES[setup.mode].invitation}
          folders={<Folders folders={setup.folders} onRemove={removeFolder} />}
          pickers={
            <>
              <ModePicker mode={setup.mode} onChoose={(mode) => setup.choose({ mode })} />
              <AgentPicker
                agent={setup.agent}
                agents={agents}
                onChoose={(agent) => setup.choose({ agent })}
                onShowTools={showTools}
                onEdit={props.onOpenAgents}
              />
            </>
          }
          onSend={(draft) => void sendDraft(draft)}
          onAddFolder={addFolder}
          onStop={stop}
          onOpenSettings={props.onOpenSettings}
        />
      </div>
      <p className="visually-hidden" aria-live="polite">
        {announcement(latest)}
      </p>
      {showsTools && (
        <ToolsDialog workspace={workspace.path} session={session} setup={setup} onClose={() => setShowsTools(false)} />
      )}
      {original && <OriginalDialog {...original} onClose={() => setOriginal(null)} />}
    </div>
  );
}

/** Why a text was not taken. What was wrong with a command is no news once it is being corrected. */
function Refusal(props: { session: string | null; text: string } & ProblemProps): ReactNode {
  const corrected = useDraft(props.session) !== props.text && commandName(props.text) !== null;
  return !corrected && <Problem error={props.error} onOpenSettings={props.onOpenSettings} />;
}

function Invitation({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  return workspace.tour ? (
    <EmptyState icon={MessageSquare} title="Send the prompt to start the tour">
      The replies are scripted. The edits, the commands and Undo are real.
    </EmptyState>
  ) : (
    <EmptyState icon={MessageSquare} title={`What should change in ${workspace.name}?`}>
      Describe it below. The agent reads and edits files, and runs commands. Afterwards you keep or undo what it
      changed.
    </EmptyState>
  );
}

/** For screen readers, which would drown in a live region around the streamed text. */
function announcement(round: Round | null): string {
  if (!round) return "";
  if (askingCall(round)) return "The agent needs your approval.";
  return `The agent ${round.end ? "has ended" : "is working on"} its turn.`;
}
