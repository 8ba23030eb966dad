import { ArrowUp, Plug, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Button, IconButton } from "../../../kit/Button";
import { Tooltip } from "../../../kit/Tooltip";
import styles from "./Composer.module.css";
import { isComposing } from "./composition";
import { readDraft, useDraft, writeDraft } from "./drafts";
import { takeComposerRequests, useComposerRequests } from "./requests";

export interface ComposerProps {
  session: string | null;
  modelName: string | null;
  /** The replies are the tour's, so no model is needed. */
  scripted: boolean;
  phase: "idle" | "sending" | "running" | "stopping";
  onSend(draft: string): void;
  onStop(): void;
  onOpenSettings(): void;
}

export function Composer(props: ComposerProps): ReactNode {
  const { session, modelName, scripted, phase, onOpenSettings } = props;
  const draft = useDraft(session);
  const field = useRef<HTMLTextAreaElement>(null);
  const [refusedIn, setRefusedIn] = useState<string | null>(null);
  const needsModel = modelName === null && !scripted;
  const busy = phase === "running" || phase === "stopping";
  useRequests(session, field);
  if (refusedIn !== null && (!busy || refusedIn !== session)) setRefusedIn(null);

  function submit(): void {
    if (!draft.trim()) return;
    if (busy) setRefusedIn(session);
    else if (needsModel) onOpenSettings();
    else if (phase === "idle") props.onSend(draft);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    submit();
  }

  return (
    <div className={styles.composer}>
      <div className={styles.grower}>
        <div className={styles.mirror} data-text={`${draft.slice(0, 4000)} `} aria-hidden />
        <textarea
          ref={field}
          className={styles.field}
          aria-label="Prompt"
          placeholder={busy ? "Write the next prompt. Esc stops the round." : "Ask for a change, or about the code."}
          value={draft}
          onChange={(event) => writeDraft(session, event.target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <div className={styles.bar}>
        {scripted && <span className={styles.remark}>Scripted tour</span>}
        {needsModel && (
          <Button variant="primary" icon={Plug} className={styles.connect} onClick={() => onOpenSettings()}>
            Connect a model
          </Button>
        )}
        {!scripted && !needsModel && (
          <Tooltip label="Change the model in Settings" side="top">
            <Button variant="ghost" className={styles.model} onClick={() => onOpenSettings()}>
              <span>{modelName}</span>
            </Button>
          </Tooltip>
        )}
        <span className={styles.refusal} aria-live="polite">
          {refusedIn !== null && "Send it when this round ends"}
        </span>
        {/* The keys make them two elements, so a press that begins on Stop cannot end as a click on Send. */}
        {busy ? (
          <IconButton
            key="stop"
            variant="secondary"
            className={styles.stop}
            icon={Square}
            size={10}
            label="Stop"
            keys="Escape"
            tooltipSide="top"
            onClick={(event) => {
              // The second half of a double click on Send lands here.
              if (event.detail < 2) props.onStop();
              field.current?.focus();
            }}
          />
        ) : (
          <IconButton
            key="send"
            variant="primary"
            className={styles.send}
            icon={ArrowUp}
            label="Send"
            keys="Enter"
            tooltipSide="top"
            disabled={needsModel || phase === "sending" || !draft.trim()}
            onClick={() => {
              submit();
              field.current?.focus();
            }}
          />
        )}
      </div>
    </div>
  );
}

/** Takes requests after a render, so that one made together with a change of session reaches the new session. */
function useRequests(session: string | null, field: { current: HTMLTextAreaElement | null }): void {
  const waiting = useComposerRequests((requests) => requests.edits);
  useEffect(() => {
    const edits = waiting.length > 0 ? takeComposerRequests() : [];
    if (edits.length === 0) return;
    const before = readDraft(session);
    const after = edits.reduce((text, edit) => edit(text), before);
    writeDraft(session, after);
    field.current?.focus();
    // By the next frame the text is in the field, a collapsed pane is open, and a closing dialog has let go.
    requestAnimationFrame(() => {
      const element = field.current;
      element?.focus();
      if (!element || after === before) return;
      element.setSelectionRange(element.value.length, element.value.length);
      element.scrollTop = element.scrollHeight;
    });
  }, [waiting, session, field]);
}
