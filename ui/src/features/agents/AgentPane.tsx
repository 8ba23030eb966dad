import { CircleAlert, Copy, Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Banner } from "../../kit/Banner";
import { Button, IconButton } from "../../kit/Button";
import { Sentence } from "../../kit/Sentence";
import { useAnswer } from "../../kit/useAnswer";
import styles from "./Agents.module.css";
import { AgentText, type AgentTextHandle } from "./AgentText";
import { editItem, type Item } from "./drafts";
import { Preview } from "./Preview";

/** A half-typed key is an error, so the check waits for a pause. */
const CHECK_AFTER_MS = 200;

export interface AgentPaneProps {
  workspace: string;
  item: Item;
  takesFocus: boolean;
  onSave(): void;
  onDiscard(): void;
  onDuplicate(): void;
  onDelete(): void;
}

export function AgentPane(props: AgentPaneProps): ReactNode {
  const { workspace, item } = props;
  const { name, text, saved, draft } = item;
  const editor = useRef<AgentTextHandle>(null);
  const [checked, setChecked] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setChecked(text), CHECK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [text]);

  const check = useAnswer("agents.check", { workspace, text: checked });
  const { error } = check;
  const line = Number(/\bline (\d+)/i.exec(error?.message ?? "")?.[1]) || null;
  const builtIn = item.source === "built_in";
  // What is wrong with the text is said below it. This is for the rest, such as a workspace that is not trusted.
  const unusable = !draft && check.current && checked === text && !error && saved?.error;

  return (
    <div className={styles.pane}>
      <div className={styles.toolbar}>
        <h2 className={styles.title}>{name}</h2>
        <span className={styles.file} title={saved?.file ?? undefined}>
          <bdi>{builtIn ? "Built in" : (saved?.file ?? "Not saved yet")}</bdi>
        </span>
        <IconButton icon={Copy} size={14} label="Duplicate" onClick={props.onDuplicate} />
        {saved?.file && <IconButton icon={Trash2} size={14} label="Delete" onClick={props.onDelete} />}
        {draft && (
          <Button variant="ghost" onClick={props.onDiscard}>
            Discard
          </Button>
        )}
        <Button variant={draft ? "primary" : "secondary"} disabled={!draft} onClick={props.onSave}>
          {builtIn ? "Save as my own" : "Save"}
        </Button>
      </div>
      {unusable && <Banner icon={CircleAlert} tone="warning" title={unusable.message} detail={unusable.hint} />}
      {draft && saved && draft.base !== saved.text && draft.base !== draft.text && (
        <Banner
          icon={TriangleAlert}
          tone="warning"
          title="The file changed on disk."
          detail="Saving replaces that change."
        />
      )}
      <div className={styles.body}>
        <div className={styles.source}>
          <AgentText
            ref={editor}
            name={name}
            text={text}
            takesFocus={props.takesFocus}
            faultLine={line}
            onChange={(next) => editItem(item, next)}
          />
          <div className={styles.findings} role="status" aria-label="Problems">
            {error && (
              <div className={styles.finding}>
                <CircleAlert size={14} className={styles.bad} role="img" aria-label="Error" />
                <p>
                  <Sentence>{error.message}</Sentence>{" "}
                  <span className={styles.muted}>
                    <Sentence>{error.hint}</Sentence>
                  </span>
                </p>
                {line !== null && <Button onClick={() => editor.current?.goToLine(line)}>Go to line {line}</Button>}
              </div>
            )}
            {!error &&
              check.value?.definition.warnings.map((warning) => (
                <div key={warning} className={styles.finding}>
                  <TriangleAlert size={14} color="var(--accent)" role="img" aria-label="Warning" />
                  <p>
                    <Sentence>{warning}</Sentence>
                  </p>
                </div>
              ))}
          </div>
        </div>
        <Preview preview={check.value} failed={error !== null} />
      </div>
    </div>
  );
}
