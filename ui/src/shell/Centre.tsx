import { type ReactNode, useId, useMemo } from "react";
import { isDesktop, type WorkspaceInfo } from "../api";
import { CloseDialog, Editor } from "../features/editor";
import { ReviewView } from "../features/review";
import { SettingsView } from "../features/settings";
import { type Command, useCommands } from "../kit/commands";
import { Boundary } from "./Boundary";
import styles from "./Centre.module.css";
import { EmptyCentre } from "./EmptyCentre";
import { TabStrip, tabTitle } from "./TabStrip";
import { activeTab, neighbour, type Tab } from "./tabs";
import type { TabsModel } from "./useTabs";

/** A browser keeps Ctrl+W and Ctrl+PageDown for its own tabs. */
const TAB_KEYS = isDesktop
  ? { close: "Mod+W", next: "Ctrl+PageDown", previous: "Ctrl+PageUp" }
  : { close: "Alt+W", next: "Alt+PageDown", previous: "Alt+PageUp" };

interface CentreProps {
  workspace: WorkspaceInfo;
  model: TabsModel;
  /** False while the chat fills the window. */
  shown: boolean;
  onComment(text: string): void;
}

function tabCommands({ tabs, actions }: TabsModel, active: Tab): Command[] {
  const step = (by: number): void => actions.select(neighbour(tabs, by) ?? active, true);
  const others = tabs.list.filter((tab) => tab !== active);
  return [
    { id: "tab.close", title: "Close Tab", keys: TAB_KEYS.close, run: () => actions.close([active]) },
    { id: "tab.closeOthers", title: "Close Other Tabs", run: () => actions.close(others) },
    { id: "tab.closeAll", title: "Close All Tabs", run: () => actions.close(tabs.list) },
    { id: "tab.next", title: "Next Tab", keys: TAB_KEYS.next, repeats: true, run: () => step(1) },
    { id: "tab.previous", title: "Previous Tab", keys: TAB_KEYS.previous, repeats: true, run: () => step(-1) },
    { id: "tab.focus", title: "Focus the Editor", keys: "Mod+1", run: () => step(0) },
  ];
}

export function Centre({ workspace, model, shown, onComment }: CentreProps): ReactNode {
  const { tabs, actions, closing } = model;
  const active = activeTab(tabs);
  const paths = useMemo(() => tabs.list.flatMap((tab) => (tab.kind === "file" ? [tab.path] : [])), [tabs.list]);
  const review = tabs.list.find((tab) => tab.kind === "review");
  const panelId = useId();
  useCommands(active ? tabCommands(model, active) : []);

  if (!active) return <EmptyCentre tour={workspace.tour} onConnect={() => actions.openSettings("model")} />;

  // A hidden tab keeps its size, and so its scroll position.
  const layer = (kind: Tab["kind"], name: string, content: ReactNode): ReactNode => (
    <div className={styles.layer} inert={active.kind !== kind}>
      <Boundary name={name}>{content}</Boundary>
    </div>
  );

  return (
    <div className={styles.centre}>
      <TabStrip model={model} panelId={panelId} />
      <div id={panelId} className={styles.layers} role="tabpanel" aria-label={tabTitle(active)}>
        {paths.length > 0 &&
          layer(
            "file",
            "The editor",
            <Editor
              workspace={workspace.path}
              paths={paths}
              activePath={active.kind === "file" ? active.path : null}
              reveal={model.fileReveal}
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
              active={active === review && shown}
              onScopeChange={actions.openReview}
              onOpenFile={actions.openFile}
              onComment={onComment}
            />,
          )}
        {tabs.recent.includes("settings") &&
          layer("settings", "Settings", <SettingsView workspace={workspace} reveal={model.settingsReveal} />)}
      </div>
      {closing && (
        <CloseDialog
          key={closing}
          path={closing}
          onSettled={() => actions.finishClosing(closing)}
          onCancel={actions.cancelClosing}
        />
      )}
    </div>
  );
}
