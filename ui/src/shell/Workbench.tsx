import { type ReactNode, useCallback, useEffect } from "react";
import { flushSync } from "react-dom";
import type { WorkspaceInfo } from "../api";
import { appendToComposer, Chat, focusComposer } from "../features/chat";
import { Explorer } from "../features/explorer";
import { ReviewHost, RoundCard, restoreCheckpoint, usePendingFiles } from "../features/review";
import { SessionList, useSessions } from "../features/sessions";
import { HugeFolderDialog, hasModel, useSettings } from "../features/settings";
import { TourBanner } from "../features/welcome";
import { useCommands } from "../kit/commands";
import { useStored } from "../kit/stored";
import { showError } from "../kit/toast";
import { Banners } from "./Banners";
import { Boundary } from "./Boundary";
import { Centre } from "./Centre";
import {
  changeLayout,
  resetLayout,
  type SideView,
  showView,
  toggleChat,
  toggleSidebar,
  toggleWideChat,
  useLayout,
} from "./layout";
import { Panes } from "./Panes";
import { Rail } from "./Rail";
import { StatusBar } from "./StatusBar";
import { SESSION_KEY } from "./session";
import { openSpotlight, Spotlight } from "./spotlight/Spotlight";
import { tabTitle } from "./TabStrip";
import { TopBar } from "./TopBar";
import { activeTab, pathOfTab } from "./tabs";
import { useTabs } from "./useTabs";
import styles from "./Workbench.module.css";
import { closeWorkspace, leaveTour } from "./workspace";

/** A hidden pane cannot take the focus, so it is shown first. */
function focusChat(): void {
  flushSync(() => changeLayout({ chatOpen: true }));
  focusComposer();
}

function focusView(view: SideView): void {
  flushSync(() => showView(view));
  document.querySelector<HTMLElement>(`[data-view=${view}] [aria-activedescendant]`)?.focus();
}

function comment(text: string): void {
  changeLayout({ chatOpen: true });
  appendToComposer(text);
}

export function Workbench({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  const { path } = workspace;
  const layout = useLayout();
  const model = useTabs();
  const { actions } = model;
  const sessions = useSessions(path);
  const [session, setSession] = useStored<string | null>(SESSION_KEY, null);
  const pendingFiles = usePendingFiles(path, session);
  const modelName = useSettings(({ settings }) => (settings && hasModel(settings) ? settings.model : null));
  const active = activeTab(model.tabs);
  const activePath = active?.kind === "file" ? active.path : null;

  const mark = activePath !== null && model.dirtyPaths.includes(activePath) ? "● " : "";
  const title = `${mark}${active ? `${tabTitle(active)} — ` : ""}${workspace.name} — Belay`;
  useEffect(() => {
    document.title = title;
  }, [title]);

  function showSession(id: string | null): void {
    setSession(id);
    focusChat();
  }

  const openModelSettings = useCallback(() => actions.openSettings("model"), [actions]);
  const renderRoundCard = useCallback(
    (id: string, round: number) => (
      <RoundCard workspace={path} session={id} round={round} onOpenReview={actions.openReview} />
    ),
    [path, actions],
  );

  useCommands([
    { id: "spotlight.files", title: "Go to File…", keys: "Mod+P", run: () => openSpotlight("") },
    ...(activePath
      ? [{ id: "spotlight.line", title: "Go to Line…", keys: "Ctrl+G", run: () => openSpotlight(":") }]
      : []),
    { id: "chat.focus", title: "Ask the Agent", keys: "Mod+L", run: focusChat },
    { id: "session.new", title: "New Session", keys: "Mod+Alt+N", run: () => showSession(null) },
    { id: "view.explorer", title: "Show Explorer", keys: "Mod+Shift+E", run: () => focusView("explorer") },
    { id: "view.sessions", title: "Show Sessions", keys: "Mod+Shift+H", run: () => focusView("sessions") },
    { id: "view.sidebar", title: "Toggle Sidebar", keys: "Mod+B", run: toggleSidebar },
    { id: "view.chat", title: "Toggle Chat", keys: "Mod+Alt+B", run: toggleChat },
    { id: "view.wideChat", title: layout.chatWide ? "Narrow the Chat" : "Widen the Chat", run: toggleWideChat },
    { id: "view.reset", title: "Reset the Layout", run: resetLayout },
    { id: "settings.open", title: "Open Settings", keys: "Mod+,", run: () => actions.openSettings() },
    { id: "settings.model", title: "Connect a Model", run: openModelSettings },
    {
      id: "settings.history",
      title: "Undo History: Size, Pruning and Coverage",
      run: () => actions.openSettings("history"),
    },
    workspace.tour
      ? { id: "app.tour", title: "Leave the Tour", run: leaveTour }
      : { id: "workspace.close", title: "Close Folder", run: closeWorkspace },
  ]);

  const sidebar = (
    <>
      <div className={styles.view} data-view="explorer" inert={layout.view !== "explorer"}>
        <Boundary name="The explorer">
          <Explorer
            workspace={path}
            activePath={activePath}
            pendingFiles={pendingFiles}
            onOpenFile={(file, preview) => (preview ? actions.previewFile(file) : actions.openFile(file))}
          />
        </Boundary>
      </div>
      {layout.view === "sessions" && (
        <div className={styles.view} data-view="sessions">
          <Boundary name="The list of sessions">
            <SessionList sessions={sessions} selected={session} onSelect={showSession} />
          </Boundary>
        </div>
      )}
    </>
  );

  const chat = (
    <Boundary name="The chat">
      <Chat
        workspace={workspace}
        session={session}
        onSessionChange={setSession}
        modelName={modelName}
        onOpenSettings={openModelSettings}
        onOpenFile={actions.openFile}
        renderRoundCard={renderRoundCard}
        onRestoreCheckpoint={restoreCheckpoint}
        widened={layout.chatWide}
        onToggleWide={toggleWideChat}
      />
    </Boundary>
  );

  const centre = (
    <Boundary name="The tabs">
      <Centre workspace={workspace} model={model} shown={!layout.chatWide} onComment={comment} />
    </Boundary>
  );

  return (
    <>
      <header>
        <TopBar workspace={workspace} layout={layout} />
        <Banners />
        {workspace.tour && <TourBanner onLeave={() => leaveTour().catch(showError)} />}
      </header>
      <main className={styles.body}>
        <Rail layout={layout} sessions={sessions} onOpenSettings={actions.openSettings} />
        <Panes layout={layout} sidebar={sidebar} centre={centre} chat={chat} />
      </main>
      <StatusBar
        coverage={workspace.coverage}
        activePath={activePath}
        onOpenCoverage={() => actions.openSettings("history")}
      />
      <Spotlight
        places={{
          workspace: path,
          recentPaths: model.tabs.recent.flatMap((id) => pathOfTab(id) ?? []),
          activePath,
          sessions: sessions.list ?? [],
          openFile: actions.openFile,
          openSession: showSession,
        }}
      />
      <HugeFolderDialog workspace={workspace} />
      <ReviewHost workspace={path} session={session} onOpenReview={actions.openReview} />
    </>
  );
}
