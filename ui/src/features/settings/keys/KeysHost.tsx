import { type ReactNode, useLayoutEffect } from "react";
import { useChangedKeys } from "../../../kit/bindings";
import { readKeys } from "../../../kit/keys";
import { useSettings } from "../store";
import { KeysDialog } from "./KeysDialog";
import { useKeysDialog } from "./store";

/** Puts the user's keys in force, and draws the dialog that changes them. */
export function KeysHost(): ReactNode {
  const written = useSettings(({ settings }) => (settings?.error ? undefined : settings?.keys));
  const { id } = useKeysDialog();

  useLayoutEffect(() => {
    if (!written) return;
    const changed: Record<string, string> = {};
    for (const [command, text] of Object.entries(written)) {
      const keys = readKeys(text);
      if (keys !== null) changed[command] = keys;
    }
    if (JSON.stringify(changed) !== JSON.stringify(useChangedKeys.getState())) useChangedKeys.setState(changed, true);
  }, [written]);

  if (id === null) return null;
  return <KeysDialog id={id} written={written ?? {}} onClose={() => useKeysDialog.setState({ id: null })} />;
}
