import { type ReactNode, useEffect, useRef } from "react";
import type { Theme, WorkspaceInfo } from "../../api";
import { Segmented } from "../../kit/Segmented";
import { ErrorState, Loading } from "../../kit/states";
import { showError } from "../../kit/toast";
import { HistorySection } from "./HistorySection";
import { ModelForm } from "./ModelForm";
import { NumberRow, Row, Section, SwitchRow } from "./rows";
import styles from "./Settings.module.css";
import { reloadSettings, saveSettings, useSettings } from "./store";

const THEMES: { value: Theme; label: string }[] = [
  { value: "system", label: "System" },
  { value: "dark", label: "Dark" },
  { value: "light", label: "Light" },
];

export interface SettingsViewProps {
  workspace: WorkspaceInfo;
  /** Each new object scrolls to its section. */
  reveal: { section: "model" | "history" } | null;
}

export function SettingsView({ workspace, reveal }: SettingsViewProps): ReactNode {
  const { settings, failure } = useSettings();
  const page = useRef<HTMLDivElement>(null);
  const history = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (reveal?.section === "model") page.current?.scrollTo({ top: 0 });
    else if (reveal) history.current?.scrollIntoView();
  }, [reveal]);

  if (!settings) return failure ? <ErrorState error={failure} onRetry={reloadSettings} /> : <Loading />;
  if (settings.error) return <ErrorState error={settings.error} onRetry={reloadSettings} />;
  return (
    <div ref={page} className={styles.page}>
      <div className={styles.column}>
        <div>
          <h2 className={styles.title}>Settings</h2>
          <p className={styles.help}>Saved in {settings.file}</p>
        </div>
        <Section title="Model">
          <ModelForm settings={settings} />
        </Section>
        <Section title="Small local models">
          <SwitchRow
            label="One tool call at a time"
            help="For models that lose their way when they make several calls in one reply."
            value={settings.one_call_at_a_time}
            onSave={(one_call_at_a_time) => saveSettings({ one_call_at_a_time })}
          />
          <NumberRow
            label="Cap on tool rounds"
            help="The agent stops after this many replies with tool calls for one prompt."
            value={settings.max_tool_rounds}
            most={10_000}
            onSave={(max_tool_rounds) => saveSettings({ max_tool_rounds })}
          />
        </Section>
        <Section title="Appearance">
          <Row label="Theme" help="System follows your desktop." selfNamed>
            {() => (
              <Segmented
                label="Theme"
                value={settings.theme}
                options={THEMES}
                onChange={(theme) => saveSettings({ theme }).catch(showError)}
              />
            )}
          </Row>
        </Section>
        <div ref={history}>
          <HistorySection workspace={workspace} settings={settings} />
        </div>
      </div>
    </div>
  );
}
