import { ArrowUp, CornerDownLeft, FolderPlus, Plug, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "../../../kit/Button";
import { classes } from "../../../kit/classes";
import { Tooltip } from "../../../kit/Tooltip";
import { CompletionList, Usage } from "../typed/Suggestions";
import { commandName, isNameSoFar } from "../typed/syntax";
import { useCompletions } from "../typed/useCompletions";
import styles from "./Composer.module.css";
import { isComposing } from "./composition";
import { readDraft, useDraft, writeDraft } from "./drafts";
import { takeComposerRequests, useComposerRequests } from "./requests";

export interface ComposerProps {
  workspace: string;
  session: string | null;
  modelName: string | null;
  /** The replies are the tour's, so no model is needed. */
  scripted: boolean;
  running: boolean;
  sending: boolean;
  /** What the mode asks for, as a sentence. */
  invitation: string;
  folders: ReactNode;
  pickers: ReactNode;
  onSend(draft: string): void;
  onStop(): void;
  onAddFolder(): void;
  onOpenSettings(): void;
}

export function Composer(props: ComposerProps): ReactNode {
  const { session, modelName, scripted, running, sending, onOpenSettings } = props;
  const draft = useDraft(session);
  const field = useRef<HTMLTextAreaElement>(null);
  const [refusedIn, setRefusedIn] = useState<string | null>(null);
  /** Null while the field lacks the focus, has a selection or is composing. */
  const [cursor, setCursor] = useState<number | null>(null);
  const composing = useRef(false);
  const listId = useId();
  const needsModel = modelName === null && !scripted;
  const command = commandName(draft);
  useRequests(session, field);
  if (refusedIn !== null && (!running || refusedIn !== session || command)) setRefusedIn(null);

  function noteCursor(): void {
    const element = field.current;
    const typing = element && element === document.activeElement && !composing.current;
    setCursor(typing && element.selectionStart === element.selectionEnd ? element.selectionStart : null);
  }

  function noteComposing(now: boolean): void {
    composing.current = now;
    noteCursor();
  }

  // In the middle of a word, a completion would leave its end dangling.
  const offers = cursor !== null && !/\S/.test(draft.charAt(cursor));
  const completions = useCompletions(props.workspace, offers ? draft.slice(0, cursor) : null, (before, after) => {
    const text = readDraft(session);
    if (field.current?.selectionStart !== before.length || !text.startsWith(before)) return;
    flushSync(() => writeDraft(session, after + text.slice(before.length)));
    field.current.setSelectionRange(after.length, after.length);
    noteCursor();
  });
  const listed = completions.list.length > 0;

  function submit(): void {
    if (!draft.trim() || sending) return;
    if (command) props.onSend(draft);
    else if (running) setRefusedIn(session);
    else if (needsModel) onOpenSettings();
    else props.onSend(draft);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const sends = event.key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    if (!completions.handleKey(event)) {
      if (!sends) return;
      submit();
    }
    event.preventDefault();
  }

  return (
    <div className={styles.composer}>
      {props.folders}
      <div className={classes(styles.grower, command && styles.command)}>
        <div className={styles.mirror} data-text={`${draft.slice(0, 4000)} `} aria-hidden />
        <textarea
          ref={field}
          className={styles.field}
          aria-label="Prompt"
          aria-autocomplete="list"
          aria-controls={listed ? listId : undefined}
          aria-activedescendant={completions.highlighted < 0 ? undefined : `${listId}-${completions.highlighted}`}
          placeholder={
            running ? "Write the next prompt. Esc stops the round." : `${props.invitation} / or ! runs a command.`
          }
          spellCheck={command ? false : undefined}
          value={draft}
          onChange={(event) => {
            writeDraft(session, event.target.value);
            noteCursor();
          }}
          onSelect={noteCursor}
          onFocus={noteCursor}
          onBlur={() => setCursor(null)}
          onCompositionStart={() => noteComposing(true)}
          onCompositionEnd={() => noteComposing(false)}
          onKeyDown={onKeyDown}
        />
      </div>
      <p className={styles.note} aria-live="polite">
        {refusedIn !== null && <span className={styles.refusal}>Send it when this round ends</span>}
        {command && !isNameSoFar(draft) && <Usage name={command} />}
      </p>
      <div className={classes(styles.bar, needsModel && styles.wrapping)}>
        {props.pickers}
        {scripted && <span className={styles.remark}>Scripted tour</span>}
        {needsModel && (
          <Button variant="primary" icon={Plug} onClick={() => onOpenSettings()}>
            Connect a model
          </Button>
        )}
        {!scripted && !needsModel && (
          <Tooltip label={`${modelName}. Change the model in Settings`} side="top">
            <Button variant="ghost" className={styles.model} onClick={() => onOpenSettings()}>
              <span>{modelName}</span>
            </Button>
          </Tooltip>
        )}
        <div className={styles.buttons}>
          <IconButton icon={FolderPlus} label="Add Folder to Session" tooltipSide="top" onClick={props.onAddFolder} />
          {/* They are two elements, so a press that begins on Stop cannot end as a click on Send. */}
          {running && (
            <IconButton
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
          )}
          {(!running || command) && (
            <IconButton
              variant="primary"
              className={styles.send}
              icon={command ? CornerDownLeft : ArrowUp}
              label={command ? "Run" : "Send"}
              keys="Enter"
              tooltipSide="top"
              disabled={(needsModel && !command) || sending || !draft.trim()}
              onClick={() => {
                submit();
                field.current?.focus();
              }}
            />
          )}
        </div>
      </div>
      {listed && <CompletionList id={listId} completions={completions} />}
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
