import { Check } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef } from "react";
import type { ApprovalRequest } from "../../../api";
import { Button } from "../../../kit/Button";
import { ALLOW_KEYS, useActions } from "../actions";
import { isComposing } from "../composer/composition";
import { focusComposer } from "../composer/requests";
import { revealHidden } from "../wording";
import styles from "./Approval.module.css";

export interface ApprovalProps {
  call: string;
  request: ApprovalRequest;
}

/** It never takes the focus: a key meant for the editor must not answer it. */
export function Approval({ call, request }: ApprovalProps): ReactNode {
  const { answer, notes } = useActions();
  const card = useRef<HTMLFieldSetElement>(null);

  function decide(allow: boolean): void {
    answer(call, allow);
    if (card.current?.contains(document.activeElement)) focusComposer();
  }

  /** The second half of a double click could land on the next question. */
  const onClick = (allow: boolean) => (event: MouseEvent) => event.detail < 2 && decide(allow);

  /** With any modifier too, as someone who is writing an objection does not mean to allow. */
  function onNoteKey(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.key !== "Enter" || isComposing(event)) return;
    if (!event.currentTarget.value.trim()) return;
    event.preventDefault();
    decide(false);
  }

  return (
    <fieldset ref={card} className={styles.approval} aria-label={request.title}>
      <p className={styles.title}>{revealHidden(request.title)}</p>
      <pre className={styles.subject}>{revealHidden(request.subject)}</pre>
      <p className={styles.reason}>{request.reason}</p>
      <input
        className={styles.note}
        aria-label="Note for the agent if you deny"
        placeholder="If you deny, say what to do instead"
        defaultValue={notes.get(call)}
        onChange={(event) => notes.set(call, event.target.value)}
        onKeyDown={onNoteKey}
      />
      <div className={styles.buttons}>
        <Button onClick={onClick(false)}>Deny</Button>
        <Button variant="primary" icon={Check} keys={ALLOW_KEYS} onClick={onClick(true)}>
          Allow
        </Button>
      </div>
    </fieldset>
  );
}
