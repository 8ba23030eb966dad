import { X } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useRef, useState } from "react";
import type { Settings, WorkspaceInfo } from "../../api";
import { Button, IconButton } from "../../kit/Button";
import { TextInput } from "../../kit/fields";
import { isAbsolute } from "../../kit/format";
import { showError } from "../../kit/toast";
import { describeFailure, Row, Section, SwitchRow } from "./rows";
import { SandboxFacts } from "./SandboxFacts";
import security from "./Security.module.css";
import styles from "./Settings.module.css";
import { useSandbox } from "./sandbox";
import { reviseSettings, saveSettings } from "./store";

export function SandboxSection({ workspace, settings }: { workspace: WorkspaceInfo; settings: Settings }): ReactNode {
  const sandbox = useSandbox(workspace);
  return (
    <Section title="Sandbox">
      <div className={styles.row}>
        <SandboxFacts sandbox={sandbox} />
      </div>
      <SwitchRow
        label="Network in the sandbox"
        help="Installing packages needs it, and so does a dev server that you want to reach."
        value={settings.sandbox_network}
        onSave={(sandbox_network) => saveSettings({ sandbox_network })}
      />
      <WritableFolders folders={settings.sandbox_writable} />
    </Section>
  );
}

function change(edit: (folders: string[]) => string[]): Promise<void> {
  return reviseSettings(({ sandbox_writable }) => ({ sandbox_writable: edit(sandbox_writable) }));
}

function WritableFolders({ folders }: { folders: string[] }): ReactNode {
  const [draft, setDraft] = useState("");
  const [complaint, setComplaint] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const folder = draft.trim();

  function add(event: SyntheticEvent): void {
    event.preventDefault();
    if (!isAbsolute(folder) && !/^~($|[\\/])/.test(folder)) {
      setComplaint("Enter an absolute path, or one that begins with ~/.");
      return;
    }
    change((others) => [...new Set([...others, folder])]).then(
      () => setDraft((latest) => (latest === draft ? "" : latest)),
      (thrown) => setComplaint(describeFailure(thrown)),
    );
  }

  function remove(doomed: string): void {
    input.current?.focus();
    change((all) => all.filter((other) => other !== doomed)).catch(showError);
  }

  const help = complaint ? (
    <span className={styles.bad} role="alert">
      {complaint}
    </span>
  ) : (
    "Commands may write in these too. Undo does not cover them."
  );
  return (
    <>
      <Row label="More writable folders" help={help}>
        {(naming) => (
          <form className={styles.field} onSubmit={add}>
            <TextInput
              {...naming}
              ref={input}
              placeholder="~/.gradle"
              aria-invalid={complaint !== null}
              value={draft}
              onChange={(event) => {
                setDraft(event.target.value);
                setComplaint(null);
              }}
            />
            <Button type="submit" disabled={folder === ""}>
              Add folder
            </Button>
          </form>
        )}
      </Row>
      {folders.length > 0 && (
        <ul className={security.list} aria-label="Writable folders">
          {folders.map((path) => (
            <li key={path}>
              <code className={security.subject}>{path}</code>
              <IconButton icon={X} size={14} label={`Remove ${path}`} onClick={() => remove(path)} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
