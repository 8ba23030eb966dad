import { onDemand } from "../../kit/onDemand";

export { HugeFolderDialog } from "./HugeFolderDialog";
export { hasModel, reloadSettings, saveSettings, useSettings } from "./store";

export const SettingsView = onDemand(async () => (await import("./SettingsView")).SettingsView);
export const ConnectDialog = onDemand(async () => (await import("./ConnectDialog")).ConnectDialog, null);
