import { type ReactNode, useState } from "react";
import { Button } from "../../../kit/Button";
import { useCommands } from "../../../kit/commands";
import { onDemand } from "../../../kit/onDemand";
import { useSettings } from "../store";

const FileDialog = onDemand(async () => (await import("./FileDialog")).FileDialog, null);

/** Goes beside the error of a `config.toml` that cannot be read. It goes with the error, so the focus needs a new place. */
export function EditFileButton({ onFocusLost }: { onFocusLost(): void }): ReactNode {
  const { settings } = useSettings();
  const [editing, setEditing] = useState(false);
  const fault = settings?.error?.code === "bad_settings" ? settings.error : null;
  useCommands(fault ? [{ id: "settings.editFile", title: "Edit config.toml…", run: () => setEditing(true) }] : []);
  if (!settings || !fault) return null;
  return (
    <>
      <Button variant="primary" onClick={() => setEditing(true)}>
        Edit the file
      </Button>
      {editing && (
        <FileDialog path={settings.file} fault={fault} onClose={() => setEditing(false)} onFocusLost={onFocusLost} />
      )}
    </>
  );
}
