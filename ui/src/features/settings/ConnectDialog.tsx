import type { ReactNode } from "react";
import type { Settings } from "../../api";
import { Dialog } from "../../kit/Dialog";
import { ModelForm } from "./ModelForm";
import styles from "./Settings.module.css";

export function ConnectDialog({ settings, onClose }: { settings: Settings; onClose(): void }): ReactNode {
  return (
    <Dialog
      open
      onClose={onClose}
      title="Connect a model"
      description="A local server such as Ollama, llama.cpp or LM Studio, or a hosted one."
    >
      <div className={styles.stacked}>
        <ModelForm settings={settings} onSaved={onClose} />
      </div>
    </Dialog>
  );
}
