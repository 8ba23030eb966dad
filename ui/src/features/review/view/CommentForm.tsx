import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { Button } from "../../../kit/Button";
import styles from "./CommentForm.module.css";

/** It lives outside the form, which leaves the page whenever it scrolls out of view. */
export interface Draft {
  text: string;
  wantsFocus: boolean;
}

interface Props {
  /** Such as "lines 4-9". */
  subject: string;
  draft: RefObject<Draft>;
  onSubmit(text: string): void;
  onCancel(): void;
}

export function CommentForm({ subject, draft, onSubmit, onCancel }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(draft.current.text);
  const empty = text.trim() === "";

  useEffect(() => {
    if (!draft.current.wantsFocus) return;
    draft.current.wantsFocus = false;
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(text.length, text.length);
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") {
      event.preventDefault();
      onCancel();
    } else if (event.key === "Enter" && !event.shiftKey && event.target === field.current) {
      event.preventDefault();
      if (!empty) onSubmit(text);
    }
  }

  return (
    <div className={styles.around}>
      <fieldset className={styles.form} onKeyDown={onKeyDown}>
        <textarea
          ref={field}
          rows={2}
          aria-label={`Comment on ${subject}`}
          placeholder="What should the agent do differently here?"
          value={text}
          onChange={(event) => {
            draft.current.text = event.target.value;
            setText(event.target.value);
          }}
        />
        <div className={styles.footer}>
          <span>On {subject}. Shift-click a number for more.</span>
          <Button variant="ghost" onClick={onCancel}>
            Cancel
          </Button>
          <Button variant="primary" keys="Enter" disabled={empty} onClick={() => onSubmit(text)}>
            Add to chat
          </Button>
        </div>
      </fieldset>
    </div>
  );
}
