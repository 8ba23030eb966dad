import {
  Blocks,
  BookOpen,
  Braces,
  Cable,
  Code,
  GitBranch,
  Globe,
  History,
  Keyboard,
  type LucideIcon,
  Plug,
  Shield,
  SlidersHorizontal,
} from "lucide-react";
import { type ComponentType, type ReactNode, useLayoutEffect, useRef } from "react";
import type { Settings } from "../../api";
import { ErrorState, Loading } from "../../kit/states";
import { useStored } from "../../kit/stored";
import { EditorPage } from "./EditorPage";
import { ExternalPage } from "./external/ExternalPage";
import { EditFileButton } from "./file/EditFileButton";
import { GeneralPage } from "./GeneralPage";
import { GitPage } from "./GitPage";
import { HistorySection } from "./HistorySection";
import { KeysPage } from "./keys/KeysPage";
import { McpPage } from "./mcp/McpPage";
import { ModelsPage } from "./models/ModelsPage";
import { ReachPage } from "./reach/ReachPage";
import { SecurityPage } from "./SecurityPage";
import styles from "./Settings.module.css";
import { SkillsPage } from "./SkillsPage";
import { reloadSettings, useSettings } from "./store";
import type { TrustProps } from "./TrustBanner";

const PAGE_KEY = "settings.page";

export type SettingsSection =
  | "model"
  | "skills"
  | "mcp"
  | "reach"
  | "external"
  | "autonomy"
  | "history"
  | "git"
  | "editor"
  | "keys"
  | "servers"
  | "general";

interface PageProps extends TrustProps {
  settings: Settings;
  onOpenFile(path: string): void;
  /** It belongs to another feature. */
  serversPage: ReactNode;
}

const PAGES: Record<SettingsSection, { title: string; icon: LucideIcon; Page: ComponentType<PageProps> }> = {
  model: { title: "Models", icon: Plug, Page: ModelsPage },
  skills: { title: "Skills", icon: BookOpen, Page: SkillsPage },
  mcp: { title: "MCP servers", icon: Blocks, Page: McpPage },
  reach: { title: "Web and browser", icon: Globe, Page: ReachPage },
  external: { title: "External agents", icon: Cable, Page: ExternalPage },
  autonomy: { title: "Security", icon: Shield, Page: SecurityPage },
  history: { title: "Undo", icon: History, Page: HistorySection },
  git: { title: "Git", icon: GitBranch, Page: GitPage },
  editor: { title: "Editor", icon: Code, Page: EditorPage },
  keys: { title: "Keys", icon: Keyboard, Page: KeysPage },
  servers: { title: "Language servers", icon: Braces, Page: ({ serversPage }) => serversPage },
  general: { title: "General", icon: SlidersHorizontal, Page: GeneralPage },
};

export interface SettingsViewProps extends Omit<PageProps, "settings"> {
  /** Each new object goes to its section. */
  reveal: { section: SettingsSection } | null;
}

export function SettingsView({ reveal, ...props }: SettingsViewProps): ReactNode {
  const { settings, failure } = useSettings();
  const [section, setSection] = useStored<string>(PAGE_KEY, "model");
  const pageElement = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (reveal) setSection(reveal.section);
  }, [reveal, setSection]);

  if (!settings) return failure ? <ErrorState error={failure} onRetry={reloadSettings} /> : <Loading />;
  if (settings.error) {
    return (
      <ErrorState error={settings.error} onRetry={reloadSettings}>
        <EditFileButton onFocusLost={() => pageElement.current?.focus()} />
      </ErrorState>
    );
  }
  const shown = PAGES[section as SettingsSection] ?? PAGES.model;
  return (
    <div className={styles.view}>
      <div className={styles.layout}>
        <nav className={styles.pages} aria-label="Settings pages">
          {Object.entries(PAGES).map(([name, page]) => (
            <button key={name} type="button" aria-current={page === shown && "page"} onClick={() => setSection(name)}>
              <page.icon size={14} aria-hidden />
              {page.title}
            </button>
          ))}
        </nav>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: A page may have no control by which keys could scroll it. */}
        <div key={shown.title} ref={pageElement} className={styles.page} tabIndex={0}>
          <div className={styles.column}>
            <h2 className={styles.title}>{shown.title}</h2>
            <shown.Page {...props} settings={settings} />
            <p className={styles.help}>Settings are saved in {settings.file}</p>
          </div>
        </div>
      </div>
    </div>
  );
}
