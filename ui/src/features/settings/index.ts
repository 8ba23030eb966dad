import { lazy } from "react";

export { HugeFolderDialog } from "./HugeFolderDialog";
export { hasModel, reloadSettings, saveSettings, useSettings } from "./store";

export const SettingsView = lazy(async () => ({ default: (await import("./SettingsView")).SettingsView }));
export const ConnectDialog = lazy(async () => ({ default: (await import("./ConnectDialog")).ConnectDialog }));
