import type { SettingsSection } from "../features/settings";
import type { Command } from "../kit/commands";

/** The pages of MCP and language servers have their commands beside their items in the status bar. */
const TITLES: [SettingsSection, string][] = [
  ["model", "Models: Providers, Keys and Limits"],
  ["editor", "Editor Settings: Font, Wrap, Vim and Auto-Save"],
  ["keys", "Keys: Change Keyboard Shortcuts"],
  ["reach", "Web and Browser Settings: Search Key and Sidecars"],
  ["external", "Set Up External Agents"],
  ["skills", "Show Skills"],
  ["general", "General Settings: Theme and Notifications"],
  ["autonomy", "Edit Approval Rules and the Sandbox"],
  ["git", "Git Settings: Worktrees and Shared Lineage"],
  ["history", "Undo History: Size, Pruning and Coverage"],
];

export function settingsCommands(open: (section?: SettingsSection) => void): Command[] {
  return [
    { id: "settings.open", title: "Open Settings", overTerminal: true, run: () => open() },
    ...TITLES.map(([section, title]) => ({ id: `settings.${section}`, title, run: () => open(section) })),
  ];
}
