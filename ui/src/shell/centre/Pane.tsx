import { type DragEvent, type ReactNode, useEffect, useId, useState } from "react";
import type { WorkspaceInfo } from "../../api";
import { AgentsView } from "../../features/agents";
import { BrowserView } from "../../features/browser";
import { DatabasePane, type DatabaseTab, isDatabaseTab, openDatabaseFile } from "../../features/database";
import { EditorPane } from "../../features/editor";
import { ServersPage } from "../../features/language";
import { ReviewView, restoreToStep } from "../../features/review";
import { SettingsView } from "../../features/settings";
import { GitDiffView, GitLogView, type GitTab, isGitTab } from "../../features/source-control";
import { TrajectoryView } from "../../features/trajectory";
import type { Command } from "../../kit/commands";
import { Boundary } from "../Boundary";
import { openWorkspace, setTrust } from "../workspace";
import type { TabInPane } from "./actions";
import styles from "./Centre.module.css";
import { focusTabOf } from "./commands";
import { acceptsDrag, drop, leaves, sideAt } from "./drag";
import { activePane, panesIn, type Side, shownTab, tabsOf } from "./grid";
import { tabTitle } from "./TabLabel";
import { TabStrip } from "./TabStrip";
import { type Tab, tabId } from "./tabs";
import type { TabsModel } from "./useTabs";

export interface PaneProps {
  id: string;
  workspace: WorkspaceInfo;
  model: TabsModel;
  /** False while the chat or the panel takes its room. */
  shown: boolean;
  menuOf(tab: TabInPane): Command[][];
  onComment(text: string): void;
  onShowSession(session: string): void;
}

const isView = (tab: Tab): tab is DatabaseTab | GitTab => isDatabaseTab(tab) || isGitTab(tab);

export function Pane({ id, workspace, model, shown, menuOf, onComment, onShowSession }: PaneProps): ReactNode {
  const { grid, actions } = model;
  const tabs = tabsOf(grid, id);
  const active = shownTab(grid, id);
  const inFront = id === activePane(grid);
  const review = tabs.list.find((tab) => tab.kind === "review");
  const trajectory = tabs.list.find((tab) => tab.kind === "trajectory");
  const panelId = useId();
  const [zone, setZone] = useState<Side | "whole" | null>(null);
  const kind = active?.kind;
  // A table, a query or a diff is read when it is first shown, and then stays as it is.
  const [seen, setSeen] = useState<string[]>([]);
  if (active && isView(active) && !seen.includes(active.id)) {
    setSeen([...seen.filter((other) => tabs.list.some((tab) => isView(tab) && tab.id === other)), active.id]);
  }
  const mounted = seen.flatMap((shownId) => tabs.list.filter(isView).find((tab) => tab.id === shownId) ?? []);

  // Keys must not go on landing in the pane that was active before. A file's text takes the focus by itself.
  useEffect(() => {
    const holder = document.activeElement?.closest<HTMLElement>("[data-pane]");
    if (inFront && kind !== "file" && holder && holder.dataset.pane !== id) focusTabOf(id);
  }, [id, inFront, kind]);

  if (!active) return null;

  // A hidden tab keeps its size, and so its scroll position.
  const layer = (of: Tab["kind"], name: string, content: ReactNode): ReactNode => (
    <div className={styles.layer} inert={kind !== of}>
      <Boundary name={name}>{content}</Boundary>
    </div>
  );
  const hasKeys = (of: Tab["kind"]): boolean => kind === of && inFront && shown;
  const hover = (event: DragEvent): void => setZone(acceptsDrag(event) ? (sideAt(event) ?? "whole") : null);

  /** A SQLite file has no text to show, so its connection takes the place of its tab. */
  async function openDatabase(path: string): Promise<void> {
    await openDatabaseFile(path);
    actions.followDeletion([path]);
  }

  function renderView(tab: DatabaseTab | GitTab): ReactNode {
    const focus = model.viewFocus?.id === tab.id ? model.viewFocus : null;
    const state = { active: tab === active && hasKeys(tab.kind), focus };
    if (isDatabaseTab(tab)) return <DatabasePane workspace={workspace.path} tab={tab} {...state} />;
    const inSight = tab === active && shown;
    if (tab.kind === "log") return <GitLogView workspace={workspace.path} shown={inSight} {...state} />;
    return <GitDiffView target={tab.target} shown={inSight} {...state} />;
  }

  function onDrop(event: DragEvent): void {
    setZone(null);
    drop(event, { pane: id, side: sideAt(event) }, actions);
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: A fieldset is for the controls of a form.
    <div
      className={styles.pane}
      role="group"
      aria-label={`Pane ${panesIn(grid.root).indexOf(id) + 1}`}
      data-pane={id}
      onFocusCapture={() => actions.enter(id)}
      onPointerDownCapture={() => actions.enter(id)}
    >
      <TabStrip model={model} pane={id} panelId={panelId} menuOf={menuOf} />
      <div
        id={panelId}
        className={styles.layers}
        role="tabpanel"
        aria-label={tabTitle(active)}
        onDragEnterCapture={hover}
        onDragOverCapture={hover}
        onDragLeaveCapture={(event) => leaves(event) && setZone(null)}
        onDropCapture={onDrop}
      >
        {active.kind === "file" &&
          layer(
            "file",
            "The editor",
            <EditorPane
              pane={id}
              path={active.path}
              reveal={inFront ? model.fileReveal : null}
              onOpenDatabase={openDatabase}
            />,
          )}
        {review &&
          layer(
            "review",
            "The review",
            <ReviewView
              workspace={workspace.path}
              scope={review.scope}
              focusPath={model.reviewPath}
              active={hasKeys("review")}
              onScopeChange={actions.openReview}
              onOpenFile={actions.openFile}
              onComment={onComment}
            />,
          )}
        {trajectory &&
          layer(
            "trajectory",
            "The trajectory",
            <TrajectoryView
              key={trajectory.session}
              workspace={workspace.path}
              session={trajectory.session}
              spot={model.trajectorySpot}
              shown={kind === "trajectory" && shown}
              active={hasKeys("trajectory")}
              onRestore={restoreToStep}
              onShowSession={onShowSession}
              onOpenWorkspace={openWorkspace}
            />,
          )}
        {tabs.recent.includes("browser") &&
          layer(
            "browser",
            "The browser",
            <BrowserView
              shown={kind === "browser" && shown}
              focus={model.viewFocus?.id === "browser" ? model.viewFocus : null}
              onEnter={() => actions.enter(id)}
            />,
          )}
        {tabs.recent.includes("settings") &&
          layer(
            "settings",
            "Settings",
            <SettingsView
              workspace={workspace}
              reveal={model.settingsReveal}
              onOpenFile={actions.openFile}
              onTrust={setTrust}
              serversPage={<ServersPage workspace={workspace} />}
            />,
          )}
        {tabs.recent.includes("agents") &&
          layer("agents", "The agents", <AgentsView workspace={workspace} active={hasKeys("agents")} />)}
        {mounted.map((tab) => (
          <div key={tabId(tab)} className={styles.layer} inert={tab !== active}>
            <Boundary name={tabTitle(tab)}>{renderView(tab)}</Boundary>
          </div>
        ))}
        {zone && <div className={styles.zone} data-zone={zone} />}
      </div>
    </div>
  );
}
