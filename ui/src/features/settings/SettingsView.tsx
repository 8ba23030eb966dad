import { type ReactNode, useEffect, useRef } from "react";
import type { Theme } from "../../api";
import { Segmented } from "../../kit/Segmented";
import { ErrorState, Loading } from "../../kit/states";
import { showError } from "../../kit/toast";
import { AutonomyChoice } from "./AutonomyChoice";
import { HistorySection } from "./HistorySection";
import { ModelForm } from "./ModelForm";
import { RulesSection } from "./RulesSection";
import { NumberRow, Row, Section, SwitchRow, TextRow } from "./rows";
import { SandboxSection } from "./SandboxSection";
import styles from "./Settings.module.css";
import { reloadSettings, saveSettings, useSettings } from "./store";
import type { TrustProps } from "./TrustBanner";

const THEMES: { value: Theme; label: string }[] = [
  { value: "system", label: "System" },
  { value: "dark", label: "Dark" },
  { value: "light", label: "Light" },
];

export type SettingsSection = "model" | "autonomy" | "history";

export interface SettingsViewProps extends TrustProps {
  /** Each new object scrolls to its section. */
  reveal: { section: SettingsSection } | null;
}

export function SettingsView({ workspace, reveal, onTrust }: SettingsViewProps): ReactNode {
  const { settings, failure } = useSettings();
  const page = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (reveal?.section === "model") page.current?.scrollTo({ top: 0 });
    else if (reveal) page.current?.querySelector(`[data-section=${reveal.section}]`)?.scrollIntoView();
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
        <div data-section="autonomy">
          <Section title="Autonomy">
            <AutonomyChoice value={settings.autonomy} />
          </Section>
        </div>
        <RulesSection workspace={workspace.path} rules={settings.rules} />
        <SandboxSection workspace={workspace} settings={settings} />
        <Section title="Workspace">
          <SwitchRow
            label="Trust this workspace"
            help={`Its own settings and agents, in .belay, then take effect.${workspace.has_own_settings ? "" : " It has none now."}`}
            value={workspace.trusted}
            onSave={onTrust}
          />
          <TextRow
            label="Fallback licence"
            help="An SPDX id, for agents that head new files with a licence, in any workspace that declares none."
            placeholder="None"
            value={settings.license_fallback ?? ""}
            onSave={(license_fallback) => saveSettings({ license_fallback })}
          />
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
        <div data-section="history">
          <HistorySection workspace={workspace} settings={settings} />
        </div>
      </div>
    </div>
  );
}
