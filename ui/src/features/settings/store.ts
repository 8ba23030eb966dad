import { create } from "zustand";
import { call, type SaveSettings, type Settings, toWireError, type WireError } from "../../api";
import { coalesce } from "../../kit/coalesce";

interface SettingsState {
  settings: Settings | null;
  /** Why Belay gave no settings at all. A malformed file is `settings.error`. */
  failure: WireError | null;
}

export const useSettings = create<SettingsState>(() => ({ settings: null, failure: null }));

export const reloadSettings: () => void = coalesce(async () => {
  try {
    useSettings.setState({ settings: await call("settings.get", {}), failure: null });
  } catch (thrown) {
    useSettings.setState({ failure: toWireError(thrown) });
  }
});

export async function saveSettings(change: SaveSettings): Promise<void> {
  useSettings.setState({ settings: await call("settings.save", change) });
}

export function hasModel(settings: Settings): boolean {
  return Boolean(settings.base_url && settings.model);
}
