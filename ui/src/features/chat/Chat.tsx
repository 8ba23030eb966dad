import { memo, type ReactNode, useMemo, useRef, useState } from "react";
import { call, type WorkspaceInfo } from "../../api";
import { Button } from "../../kit/Button";
import { useCommands } from "../../kit/commands";
import { OriginalDialog } from "../../kit/OriginalDialog";
import { onDemand } from "../../kit/onDemand";
import { readSession } from "../../kit/sessions";
import { ErrorState, Loading } from "../../kit/states";
import { showError } from "../../kit/toast";
import { openTrajectory } from "../../kit/trajectory";
import { useJobs } from "../../kit/useJobs";
import { useWorktrees } from "../../kit/worktrees";
import { type Actions, ActionsContext, type Decision } from "./actions";
import styles from "./Chat.module.css";
import { ChatHeader } from "./ChatHeader";
import { approvalCommands } from "./calls/approvalCommands";
import { PinnedTodos } from "./calls/PinnedTodos";
import { Composer, type ComposerProps } from "./composer/Composer";
import { focusComposer } from "./composer/requests";
import { useWriting } from "./composer/useWriting";
import { Invitation } from "./Invitation";
import type { ConversationHandle } from "./list/Conversation";
import { Problem } from "./Problem";
import { ReplayBanner } from "./ReplayBanner";
import { roundCommands } from "./roundCommands";
import { ToolsDialog } from "./setup/ToolsDialog";
import { promptsOf } from "./transcript/prompts";
import { firstPending, latestRound, latestWith, type Round, runningRound, totalUsage } from "./transcript/transcript";
import { useSession } from "./transcript/useSession";
import { useShown } from "./transcript/useShown";
import { ContextMeter } from "./usage/ContextMeter";
import { type PromptSource, usePrompts } from "./usePrompts";
import { usePublishedConversation } from "./usePublishedConversation";
import { useSteady } from "./useSteady";

// It loads as one with the code for Markdown. Text that came later would move a button from under a click.
const Conversation = onDemand(async () => (await import("./list/Conversation")).Conversation);

const PLAN_PROMPT = "Carry out the plan.";

export interface ChatProps {
  workspace: WorkspaceInfo;
  session: string | null;
  onSessionChange(session: string | null): void;
  onOpenSettings(): void;
  onConnectModel(): void;
  onOpenFile(path: string, line?: number): void;
  renderRoundCard(session: string, round: number): ReactNode;
  /** `lastCard` is the round whose card ends the conversation, and null while one runs. */
  renderPendingBar(session: string, lastCard: number | null): ReactNode;
  onRestoreCheckpoint: PromptSource["onRestoreCheckpoint"];
  onOpenAgents(): void;
  onOpenExternalAgents(): void;
  /** Lets the user choose a folder. `add` rejects with the reason when it cannot be added. */
  onChooseFolder(add: (path: string) => Promise<void>): void;
  onNewInWorktree(): void;
  worktreeMenu: ComposerProps["worktreeMenu"];
  onUndo(session: string): void;
  onRedo(session: string): void;
  onShowJob(pid: number): void;
  /** Opens the chat's pane, for a command whose effect shows there. */
  onReveal(): void;
  widened: boolean;
  onToggleWide(): void;
}

/** The window around it is drawn again whenever any session takes a step. */
export function Chat({ renderRoundCard, renderPendingBar, ...rest }: ChatProps): ReactNode {
  return <SteadyChat {...useSteady(rest)} {...{ renderRoundCard, renderPendingBar }} />;
}

const SteadyChat = memo(ChatContent);

function ChatContent(props: ChatProps): ReactNode {
  const { workspace, session, onSessionChange, renderRoundCard } = props;
  const followed = useSession(session);
  const { transcript, session: loaded, error, earlier, reload } = followed;
  const { transcript: shown, replay } = useShown(session, followed);
  const moment = replay?.moment ?? null;
  const conversation = useRef<ConversationHandle>(null);
  const writing = useWriting({
    workspace,
    session,
    loaded,
    onSessionChange,
    onSent: showPresent,
    onUndo: props.onUndo,
    onRedo: props.onRedo,
  });
  const promptActions = usePrompts({ writing, onSessionChange, onRestoreCheckpoint: props.onRestoreCheckpoint });
  const jobs = useJobs(workspace.path);
  const [showsTools, setShowsTools] = useState(false);
  const [original, setOriginal] = useState<{ session: string; id: string; title: string } | null>(null);
  const [notes] = useState(() => new Map<string, string>());

  const { used, list: checkouts } = useWorktrees();
  const { folders: added, native } = writing.setup;
  const folders = useMemo(() => [workspace.path, ...added, ...used], [workspace.path, added, used]);

  const latest = transcript && latestRound(transcript);
  const running = transcript && runningRound(transcript);
  const pending = running && firstPending(running);
  const measured = transcript && latestWith(transcript, "context");
  const checklist = (shown && latestWith(shown, "checklist")?.checklist) ?? (earlier && !replay && followed.checklist);
  const prompts = useMemo(() => (transcript ? promptsOf(transcript) : []), [transcript]);
  usePublishedConversation(writing, running?.number ?? null, props.onReveal);

  function showPresent(): void {
    replay?.leave();
    conversation.current?.jumpToEnd();
  }

  /** The button that sent it goes away, so the focus needs a new place. */
  function send(...what: Parameters<typeof writing.send>): void {
    void writing.send(...what);
    focusComposer();
  }

  function stop(): void {
    // If the round's process has died, no event will say so, but a fresh load does.
    if (session !== null) call("rounds.stop", { session }).catch(showError).finally(reload);
  }

  function answer(id: string, decision: Decision): void {
    const note = decision.allow ? undefined : notes.get(id)?.trim() || undefined;
    if (session !== null) call("rounds.answer", { session, call: id, note, ...decision }).catch(showError);
  }

  function startSession(): void {
    onSessionChange(null);
    focusComposer();
  }

  const showTools = (): void => setShowsTools(true);
  const isReplayed = replay !== null;
  const ownJobs = useMemo(
    () => jobs.list?.filter((job) => job.session === session && !isReplayed) ?? [],
    [jobs.list, session, isReplayed],
  );
  // Every row reads these, so new ones for each event would draw every row again.
  const steady = useSteady<Omit<Actions, "renderCard">>({
    ...promptActions,
    workspace: workspace.path,
    folders,
    moment,
    sending: writing.sending,
    send: (prompt, attachments) => send(prompt, { attachments }),
    carryOutPlan: () => send(PLAN_PROMPT, { mode: "build" }),
    compact: native ? () => send("/compact") : null,
    stop,
    answer,
    notes,
    openFile: props.onOpenFile,
    openSettings: native ? props.onOpenSettings : props.onOpenExternalAgents,
    openSession: (other) => {
      // It may have been deleted since.
      readSession(other).then(() => onSessionChange(other), showError);
    },
    jobs: ownJobs,
    showJob: props.onShowJob,
    showOriginal: (id, title, owner = session ?? undefined) => owner && setOriginal({ session: owner, id, title }),
  });
  const actions: Actions = useMemo(
    () => ({ ...steady, renderCard: (round) => (session === null ? null : renderRoundCard(session, round)) }),
    [steady, session, renderRoundCard],
  );

  function showRound(round: Round): void {
    props.onReveal();
    replay?.leave();
    conversation.current?.showRow(round.key);
  }

  function showEnd(): void {
    props.onReveal();
    showPresent();
  }

  useCommands([
    ...(transcript ? roundCommands(transcript, actions, showRound) : []),
    // A question that is out of sight takes no answer.
    ...(pending && !replay
      ? approvalCommands(pending.request, (decision) => answer(pending.call, decision), showEnd)
      : []),
  ]);

  const failure = error ?? earlier?.error;
  const retry = (): void => (error ? reload() : earlier?.load(replay?.round));
  return (
    <div className={styles.chat} data-drop-zone>
      <ChatHeader
        title={loaded?.title ?? (session === null ? "New session" : "Session")}
        widened={props.widened}
        onToggleWide={props.onToggleWide}
        onNew={startSession}
        onTrajectory={transcript?.sections.length && session !== null ? () => openTrajectory({ session }) : null}
        onFork={latest && (() => actions.fork())}
        onShowTools={native ? showTools : null}
        onNewInWorktree={checkouts?.length ? props.onNewInWorktree : null}
      />
      {replay && <ReplayBanner replay={replay} needed={Boolean(pending)} />}
      <ActionsContext value={actions}>
        <div className={styles.body}>
          {!shown &&
            (failure ? <ErrorState error={failure} onRetry={retry} /> : <Loading label="Loading the session…" />)}
          {shown?.sections.length === 0 && !replay && (
            <Invitation workspace={workspace} worktree={writing.setup.worktree} />
          )}
          {shown && shown.sections.length > 0 && (
            <Conversation
              key={session}
              ref={conversation}
              session={session}
              transcript={shown}
              earlier={earlier}
              onUnread={followed.shorten}
              moment={moment}
              asking={replay ? null : (pending?.request ?? null)}
            />
          )}
        </div>
      </ActionsContext>
      <div className={styles.foot}>
        {transcript && error && (
          <Problem error={error} onOpenSettings={props.onOpenSettings}>
            <Button onClick={reload}>Reload the session</Button>
          </Problem>
        )}
        {session !== null && latest && !replay && props.renderPendingBar(session, running ? null : latest.number)}
        {checklist && (
          <PinnedTodos checklist={checklist} running={running !== null || replay !== null} onReveal={props.onReveal} />
        )}
        <Composer
          writing={writing}
          running={running !== null}
          begun={Boolean(latest || loaded?.rounds)}
          undelivered={transcript && !running ? (latest?.queued ?? []) : null}
          prompts={prompts}
          meter={
            native &&
            transcript &&
            measured?.context && (
              <ContextMeter
                key={session}
                context={measured.context}
                round={measured}
                total={earlier && loaded ? loaded.usage : totalUsage(transcript)}
                onCompact={running ? null : actions.compact}
                onReveal={props.onReveal}
              />
            )
          }
          worktreeMenu={props.worktreeMenu}
          onStop={stop}
          onShowTools={showTools}
          onOpenSettings={props.onOpenSettings}
          onConnectModel={props.onConnectModel}
          onOpenAgents={props.onOpenAgents}
          onOpenExternalAgents={props.onOpenExternalAgents}
          onChooseFolder={props.onChooseFolder}
          onReveal={props.onReveal}
        />
      </div>
      <p className="visually-hidden" aria-live="polite">
        {announcement(latest)}
      </p>
      {showsTools && (
        <ToolsDialog
          workspace={workspace.path}
          session={session}
          setup={writing.setup}
          onClose={() => setShowsTools(false)}
        />
      )}
      {original && <OriginalDialog {...original} onClose={() => setOriginal(null)} />}
    </div>
  );
}

/** For screen readers, which would drown in a live region around the streamed text. */
function announcement(round: Round | null): string {
  if (!round) return "";
  const pending = firstPending(round);
  if (pending) return `The agent needs your ${pending.request.questions?.length ? "answer" : "approval"}.`;
  return `The agent ${round.end ? "has ended" : "is working on"} its turn.`;
}
