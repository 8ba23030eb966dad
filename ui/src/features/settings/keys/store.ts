import { create } from "zustand";
import { DEFAULT_KEYS } from "../../../kit/defaultKeys";
import { readKeys } from "../../../kit/keys";
import { reviseSettings } from "../store";

export const useKeysDialog = create<{ id: string | null }>(() => ({ id: null }));

export function askForKeys(id: string): void {
  useKeysDialog.setState({ id });
}

/** By command. An empty text takes its keys away, and null gives it Belay's own again. */
export function saveKeys(changes: Record<string, string | null>): Promise<void> {
  return reviseSettings((settings) => {
    const keys = { ...settings.keys };
    for (const [id, wanted] of Object.entries(changes)) {
      if (wanted === null || wanted === readKeys(DEFAULT_KEYS.get(id)?.keys ?? "")) delete keys[id];
      else keys[id] = wanted;
    }
    return { keys };
  });
}
