import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Session, WorkspaceInfo } from "../api";
import { ChangesHost } from "../features/changes";
import {
  addSelectionToComposer,
  appendToComposer,
  Chat,
  focusComposer,
  offerFocusToComposer,
  seekInChat,
} from "../features/chat";
import { DatabaseHost, isDatabaseTab } from "../features/database";
import { fileSymbols, LanguageHost, workspaceSymbols } from "../features/language";
import {
  PendingBar,
  ReviewHost,
  RoundCard,
  redo,
  restoreCheckpoint,
  reviewActions,
  undo,
  usePendingFiles,
} from "../features/review";
import { canFork, forkSession, SessionsHost, useAttention, useSessions } from "../features/sessions";
import { connectModel, HugeFolderDialog, TrustBanner, toggleSharing, useSettings } from "../features/settings";
import { askIdentity, LOG_TAB, SourceControlHost } from "../features/source-control";
import { TourBanner } from "../features/welcome";
import { askForWorktree, WorktreesHost, type WorktreesSurroundings, worktreeCommands } from "../features/worktrees";
import { useCommands } from "../kit/commands";
import { registerChatOpener } from "../kit/lineage";
import { useStored } from "../kit/stored";
import { focusedTerminalSelection } from "../kit/terminalSelection";
import { showError } from "../kit/toast";
import { Banners } from "./Banners";
import { BottomPanel } from "./BottomPanel";
import { Boundary } from "./Boundary";
import { Centre } from "./centre/Centre";
import { allTabs, shownTab, tabsOf } from "./centre/grid";
import { tabTitle } from "./centre/TabLabel";
import { TabSwitcher } from "./centre/TabSwitcher";
import { pathOfTab } from "./centre/tabs";
import { useTabs } from "./centre/useTabs";
import { chooseFolder, useFolderDialog } from "./folders";
import {
  changeLayout,
  resetLayout,
  showView,
  tabsShow,
  toggleChat,
  toggleSidebar,
  toggleWideChat,
  useLayout,
} from "./layout";
import { Panes } from "./Panes";
import { Rail } from "./Rail";
import { SidebarViews } from "./SidebarViews";
import { StatusBar } from "./StatusBar";
import { SESSION_KEY } from "./session";
import { settingsCommands } from "./settingsCommands";
import { focusView, SIDEBAR_COMMANDS } from "./sidebar";
import { spotlightCommands } from "./spotlight/commands";
import { Spotlight } from "./spotlight/Spotlight";
import { TopBar } from "./TopBar";
import { windowTitle } from "./title";
import { useBrowserTab } from "./useBrowserTab";
import { usePanel } from "./usePanel";
import { useSessionFolders } from "./useSessionFolders";
import { useTrajectoryTab } from "./useTrajectoryTab";
import styles from "./Workbench.module.css";
import { closeWorkspace, leaveTour, openWorkspace, setTrust } from "./workspace";

/** A hidden pane cannot take the focus, so it is shown first. */
function revealChat(): void {
  flushSync(() => changeLayout({ chatOpen: true }));
}

function focusChat(): void {
  revealChat();
  focusComposer();
}

function askAboutSelection(): void {
  addSelectionToComposer();
  revealChat();
}

function comment(text: string): void {
  changeLayout({ chatOpen: true });
  appendToComposer(text);
}

function chooseSessionFolder(use: (path: string) => Promise<void>): void {
  chooseFolder({ title: "Add Folder to Session", verb: "Add", use }).catch(showError);
}

const undoLatest = (session: string): void => void undo({ session });
const redoLatest = (session: string): void => void redo({ session });

export function Workbench({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  const { path } = workspace;
  const layout = useLayout();
  const [session, setSession] = useStored<string | null>(SESSION_KEY, null);
  const sessions = useSessions(path, session);
  const folders = useSessionFolders(sessions, session);
  const model = useTabs(path, folders.editable);
  const { actions } = model;
  useBrowserTab(path, session, actions);
  const panel = usePanel(path, layout, folders.worktrees);
  const pendingFiles = usePendingFiles(path, session);
  const notifications = useSettings(({ settings }) => settings?.notifications ?? false);
  const active = shownTab(model.grid);
  const [explorerReveal, setExplorerReveal] = useState<{ path: string } | null>(null);
  const activePath = active?.kind === "file" ? active.path : null;

  const unsaved = activePath !== null && model.dirtyPaths.includes(activePath);
  const title = windowTitle(workspace.name, active && tabTitle(active), unsaved);
  useEffect(() => {
    document.title = title;
  }, [title]);

  // The dialog that opened this folder holds the focus until it closes.
  const choosingFolder = useFolderDialog(({ purpose }) => purpose !== null);
  const startsInPrompt = useRef(!active);
  useEffect(() => {
    if (choosingFolder || !startsInPrompt.current) return;
    startsInPrompt.current = false;
    offerFocusToComposer();
  }, [choosingFolder]);

  function showSession(id: string | null): void {
    setSession(id);
    focusChat();
  }

  useEffect(
    () =>
      registerChatOpener((spot) => {
        revealChat();
        setSession(spot.session);
        seekInChat(spot);
      }),
    [setSession],
  );

  useTrajectoryTab(path, session, setSession, actions);

  const worktrees: WorktreesSurroundings = {
    workspace: path,
    sessions: sessions.list ?? [],
    onShowSession: showSession,
    onShowSourceControl: () => showView("source-control"),
    onOpenWorkspace: openWorkspace,
    onOpenSettings: () => actions.openSettings("git"),
    askIdentity,
    onRemoved: (folder) => actions.followDeletion([folder]),
  };

  function revealInExplorer(file: string): void {
    setExplorerReveal({ path: file });
    focusView("explorer");
  }

  function fork(original: Session): void {
    forkSession(original).then((copy) => copy && showSession(copy), showError);
  }

  const shownSession = sessions.list?.find(({ id }) => id === session);
  const needing = sessions.list?.find(({ id, needs_you }) => needs_you && id !== session);
  useAttention({
    workspace: path,
    enabled: notifications,
    onScreen: layout.chatOpen ? session : null,
    onShow: showSession,
  });

  const openModelSettings = useCallback(() => actions.openSettings("model"), [actions]);
  const renderRoundCard = useCallback(
    (id: string, round: number) => (
      <RoundCard workspace={path} session={id} round={round} onOpenReview={actions.openReview} />
    ),
    [path, actions],
  );
  const renderPendingBar = useCallback(
    (id: string, lastCard: number | null) => (
      <PendingBar workspace={path} session={id} lastCard={lastCard} onOpenReview={actions.openReview} />
    ),
    [path, actions],
  );

  useCommands([
    ...spotlightCommands(activePath !== null),
    {
      id: "chat.focus",
      title: "Ask the Agent, with the Selection",
      // With nothing selected, Ctrl+L is the shell's own.
      get overTerminal() {
        return focusedTerminalSelection() !== null;
      },
      run: askAboutSelection,
    },
    ...(shownSession && canFork(shownSession)
      ? [{ id: "session.fork", title: "Fork Session", run: () => fork(shownSession) }]
      : []),
    ...(needing
      ? [{ id: "session.needing", title: "Go to a Session That Needs You", run: () => showSession(needing.id) }]
      : []),
    { id: "session.new", title: "New Session", overTerminal: true, run: () => showSession(null) },
    ...SIDEBAR_COMMANDS,
    { id: "view.sidebar", title: "Toggle Sidebar", run: toggleSidebar },
    { id: "view.chat", title: "Toggle Chat", overTerminal: true, run: toggleChat },
    { id: "view.wideChat", title: layout.chatWide ? "Narrow the Chat" : "Widen the Chat", run: toggleWideChat },
    { id: "view.reset", title: "Reset the Layout", run: resetLayout },
    ...settingsCommands(actions.openSettings),
    { id: "lineage.share", title: "Lineage: Toggle Sharing in .orgtrack", run: () => toggleSharing(path) },
    { id: "agents.open", title: "Open Agents", run: actions.openAgents },
    workspace.tour
      ? { id: "workspace.close", title: "Leave the Tour", run: leaveTour }
      : { id: "workspace.close", title: "Close Folder", run: closeWorkspace },
  ]);

  const sidebar = (
    <SidebarViews
      workspace={path}
      layout={layout}
      active={active}
      actions={actions}
      pendingFiles={pendingFiles}
      explorerReveal={explorerReveal}
      worktrees={worktrees}
      sessions={sessions}
      session={session}
      onShowSession={showSession}
      onFork={fork}
    />
  );

  const chat = (
    <Boundary name="The chat">
      <Chat
        workspace={workspace}
        session={session}
        onSessionChange={setSession}
        onOpenSettings={openModelSettings}
        onConnectModel={connectModel}
        onOpenFile={actions.openFile}
        renderRoundCard={renderRoundCard}
        renderPendingBar={renderPendingBar}
        onRestoreCheckpoint={restoreCheckpoint}
        onOpenAgents={actions.openAgents}
        onOpenExternalAgents={() => actions.openSettings("external")}
        onChooseFolder={chooseSessionFolder}
        onNewInWorktree={askForWorktree}
        worktreeMenu={(worktree) => worktreeCommands(worktree, worktrees, session)}
        onUndo={undoLatest}
        onRedo={redoLatest}
        onShowJob={panel.showJob}
        onReveal={revealChat}
        widened={layout.chatWide}
        onToggleWide={toggleWideChat}
      />
    </Boundary>
  );

  const centre = (
    <Boundary name="The tabs">
      <Centre
        workspace={workspace}
        model={model}
        shown={tabsShow(layout)}
        onComment={comment}
        onShowSession={showSession}
        onRevealInExplorer={revealInExplorer}
      />
    </Boundary>
  );

  return (
    <>
      <header>
        <TopBar workspace={workspace} layout={layout} onTogglePanel={panel.toggle} />
        <Banners />
        <TrustBanner workspace={workspace} onTrust={setTrust} />
        {workspace.tour && <TourBanner onLeave={() => leaveTour().catch(showError)} />}
      </header>
      <main className={styles.body}>
        <Rail layout={layout} sessions={sessions} onOpenSettings={actions.openSettings} />
        <Panes
          layout={layout}
          sidebar={sidebar}
          centre={centre}
          panel={<BottomPanel workspace={path} layout={layout} model={panel} onOpenFile={actions.openFile} />}
          chat={chat}
        />
        <TabSwitcher model={model} />
      </main>
      <StatusBar
        workspace={workspace}
        activePath={activePath}
        runningJobs={panel.jobs.running.length}
        onOpenSettings={actions.openSettings}
        onShowProblems={() => panel.show("problems")}
        onShowJobs={() => panel.showJob(panel.jobs.running[0]?.pid)}
      />
      <Spotlight
        places={{
          workspace: path,
          recentPaths: [...new Set(model.grid.recent.flatMap((pane) => tabsOf(model.grid, pane).recent))].flatMap(
            (id) => pathOfTab(id) ?? [],
          ),
          activePath,
          sessions: sessions.list ?? [],
          open: actions.openPlace,
          fileSymbols: async () => (activePath === null ? [] : fileSymbols(path, activePath)),
          workspaceSymbols: (query) => workspaceSymbols(path, query),
          openSession: showSession,
        }}
      />
      <WorktreesHost host={worktrees} />
      <LanguageHost
        workspace={workspace}
        worktree={folders.worktrees?.current ?? null}
        onShowPanel={panel.show}
        onRevealChat={revealChat}
        onOpenSettings={() => actions.openSettings("servers")}
        onTrust={setTrust}
      />
      <DatabaseHost
        workspace={path}
        tabs={allTabs(model.grid).filter(isDatabaseTab)}
        openTab={actions.openView}
        showSidebar={() => showView("database")}
        chooseFolder={chooseFolder}
      />
      <SourceControlHost
        workspace={path}
        showSidebar={() => showView("source-control")}
        openLog={() => actions.openView(LOG_TAB)}
        openWorkspace={(folder) => openWorkspace(folder).catch(showError)}
        openModelSettings={openModelSettings}
      />
      <HugeFolderDialog workspace={workspace} />
      <SessionsHost
        workspace={path}
        sessions={sessions}
        selected={session}
        onShowSidebar={() => focusView("sessions", "input")}
      />
      <ReviewHost session={session} onOpenReview={actions.openReview} />
      <ChangesHost
        session={session}
        pendingFiles={pendingFiles}
        review={reviewActions}
        onOpenReview={actions.openReview}
        onShowChat={showSession}
        onOpenModelSettings={openModelSettings}
      />
    </>
  );
}
