import { onDemand } from "../../kit/onDemand";

export { HugeFolderDialog } from "./HugeFolderDialog";
export { SandboxItem } from "./SandboxItem";
export type { SettingsSection } from "./SettingsView";
export { hasModel, reloadSettings, saveSettings, useSettings } from "./store";
export { TrustBanner } from "./TrustBanner";

export const SettingsView = onDemand(async () => (await import("./SettingsView")).SettingsView);
export const ConnectDialog = onDemand(async () => (await import("./ConnectDialog")).ConnectDialog, null);
