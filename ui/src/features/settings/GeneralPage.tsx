import type { ReactNode } from "react";
import type { Settings, Theme } from "../../api";
import { Segmented } from "../../kit/Segmented";
import { showError } from "../../kit/toast";
import { Row, Section, SwitchRow, TextRow } from "./rows";
import { saveSettings } from "./store";

const THEMES: { value: Theme; label: string }[] = [
  { value: "system", label: "System" },
  { value: "dark", label: "Dark" },
  { value: "light", label: "Light" },
];

function ThemeRow({ theme }: { theme: Theme }): ReactNode {
  return (
    <Row label="Theme" help="System follows your desktop." selfNamed>
      {() => (
        <Segmented
          label="Theme"
          value={theme}
          options={THEMES}
          onChange={(chosen) => saveSettings({ theme: chosen }).catch(showError)}
        />
      )}
    </Row>
  );
}

export function GeneralPage({ settings }: { settings: Settings }): ReactNode {
  return (
    <>
      <Section title="Window">
        <ThemeRow theme={settings.theme} />
        <SwitchRow
          label="Notifications"
          help="The system tells you when a session needs you."
          value={settings.notifications}
          onSave={(notifications) => saveSettings({ notifications })}
        />
      </Section>
      <Section title="New files">
        <TextRow
          label="Fallback licence"
          help="An SPDX id, for agents that head new files with a licence, in any workspace that declares none."
          placeholder="None"
          value={settings.license_fallback ?? ""}
          onSave={(license_fallback) => saveSettings({ license_fallback })}
        />
      </Section>
    </>
  );
}
