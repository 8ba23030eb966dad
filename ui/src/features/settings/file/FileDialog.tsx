import { type ReactNode, useEffect, useRef, useState } from "react";
import { call, toWireError, type WireError } from "../../../api";
import { Button } from "../../../kit/Button";
import { Dialog } from "../../../kit/Dialog";
import { Failure } from "../../../kit/Note";
import { Loading } from "../../../kit/states";
import { useSettings } from "../store";
import styles from "./File.module.css";
import { FileText } from "./FileText";

interface FileDialogProps {
  path: string;
  fault: WireError;
  onClose(): void;
  onFocusLost(): void;
}

/** It is no tab, as the first screen has none, and it saves only a text that Belay can read. */
export function FileDialog({ path, fault, onClose, onFocusLost }: FileDialogProps): ReactNode {
  const [was, setWas] = useState<string | null>();
  const [failure, setFailure] = useState(fault);
  const edited = useRef<string | null>(null);
  const saving = useRef(false);

  useEffect(() => {
    call("files.read_outside", { path }).then(
      (content) => setWas(content.kind === "text" ? content.text : null),
      (thrown) => {
        setWas(null);
        setFailure(toWireError(thrown));
      },
    );
  }, [path]);

  async function save(): Promise<void> {
    if (typeof was !== "string" || saving.current) return;
    saving.current = true;
    try {
      useSettings.setState({ settings: await call("settings.replace", { was, text: edited.current ?? was }) });
      onClose();
    } catch (thrown) {
      setFailure(toWireError(thrown));
    }
    saving.current = false;
  }

  const footer = (
    <>
      <div className={styles.failure}>
        <Failure error={failure} />
      </div>
      <Button variant="ghost" onClick={onClose}>
        Cancel
      </Button>
      {typeof was === "string" && (
        <Button variant="primary" onClick={save}>
          Save
        </Button>
      )}
    </>
  );
  return (
    <Dialog open wide title="Edit config.toml" footer={footer} onClose={onClose} onFocusLost={onFocusLost}>
      {was === undefined && <Loading />}
      {was === null && <p>It cannot be opened as text.</p>}
      {typeof was === "string" && (
        <FileText
          initial={was}
          fault={failure}
          onChange={(text) => {
            edited.current = text;
          }}
          onSave={save}
        />
      )}
    </Dialog>
  );
}
