import { Activity, History } from "lucide-react";
import type { ReactNode } from "react";
import type { Coverage, WorkspaceInfo } from "../api";
import { FileStatus } from "../features/editor";
import { ProblemsItem, ServerItem } from "../features/language";
import { LocalModelItem, McpItem, SandboxItem, type SettingsSection } from "../features/settings";
import { ActivityItem } from "../features/source-control";
import { countOf, grouped } from "../kit/format";
import { formatKeys, keysOfPress } from "../kit/keys";
import { Spinner } from "../kit/states";
import { Tooltip } from "../kit/Tooltip";
import { useFirstKey } from "./keymap";
import { openSpotlight } from "./spotlight/Spotlight";
import styles from "./Workbench.module.css";

function describe(coverage: Coverage): { text: string; detail: string } {
  switch (coverage.state) {
    case "capturing": {
      const { done, total } = coverage;
      const progress = total > 0 ? `: ${grouped(done)} of ${countOf(total, "file")}` : "…";
      return { text: `Copying for Undo${progress}`, detail: "A command that can write waits for this first copy." };
    }
    case "covered":
      return {
        text: `${countOf(coverage.files, "file")} covered by Undo`,
        detail: "Undo takes back what the agent's tools and commands do to these files.",
      };
    case "file_tools_only":
      return { text: "Undo covers file tools only", detail: "What a command changes here cannot be taken back." };
    case "too_large":
      return { text: "Huge folder: choose what Undo covers", detail: coverage.message };
    case "failed":
      return { text: "The copy for Undo failed", detail: `${coverage.error.message} ${coverage.error.hint}` };
  }
}

function FirstKeyItem(): ReactNode {
  const { first } = useFirstKey();
  return (
    first && (
      <span className={styles.statusItem} role="status">
        {formatKeys(keysOfPress(first) ?? "")} was pressed. Waiting for the second key…
      </span>
    )
  );
}

interface StatusBarProps {
  workspace: WorkspaceInfo;
  activePath: string | null;
  runningJobs: number;
  onOpenSettings(section: SettingsSection): void;
  onShowJobs(): void;
  onShowProblems(): void;
}

export function StatusBar({
  workspace,
  activePath,
  runningJobs,
  onOpenSettings,
  onShowJobs,
  onShowProblems,
}: StatusBarProps): ReactNode {
  const { coverage } = workspace;
  const { text, detail } = describe(coverage);
  return (
    <footer className={styles.status}>
      <ProblemsItem className={styles.statusItem} onClick={onShowProblems} />
      <SandboxItem
        workspace={workspace}
        className={styles.statusItem}
        onOpenSettings={() => onOpenSettings("autonomy")}
      />
      <Tooltip label={detail} side="top">
        <button
          type="button"
          className={styles.statusItem}
          data-coverage={coverage.state}
          onClick={() => onOpenSettings("history")}
        >
          {coverage.state === "capturing" ? <Spinner size={12} /> : <History size={12} aria-hidden />}
          {text}
        </button>
      </Tooltip>
      {runningJobs > 0 && (
        <button type="button" className={styles.statusItem} onClick={onShowJobs}>
          <Activity size={12} color="var(--info)" aria-hidden />
          {countOf(runningJobs, "job")} running
        </button>
      )}
      <FirstKeyItem />
      <ActivityItem className={styles.statusItem} />
      <LocalModelItem className={styles.statusItem} />
      <McpItem workspace={workspace} className={styles.statusItem} onOpenSettings={() => onOpenSettings("mcp")} />
      <div className={styles.fileStatus}>
        <ServerItem className={styles.statusItem} path={activePath} onOpenSettings={() => onOpenSettings("servers")} />
        {activePath && (
          <FileStatus path={activePath} className={styles.statusItem} onGoToLine={() => openSpotlight(":")} />
        )}
      </div>
    </footer>
  );
}
