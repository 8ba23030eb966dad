import { KeyRound, ShieldAlert } from "lucide-react";
import { Fragment, type KeyboardEvent, type MouseEvent, type ReactNode, useId, useRef } from "react";
import type { ApprovalRequest, Objection, Rule } from "../../../api";
import { Button } from "../../../kit/Button";
import { useCommands } from "../../../kit/commands";
import { isComposing } from "../../../kit/composition";
import { TextInput } from "../../../kit/fields";
import { Sentence } from "../../../kit/Sentence";
import { Tooltip } from "../../../kit/Tooltip";
import { revealHidden } from "../../../kit/wording";
import { type Decision, useActions } from "../actions";
import { focusComposer } from "../composer/requests";
import styles from "./Approval.module.css";
import { valuesCommand } from "./approvalCommands";
import { Edits } from "./Edits";
import { asSentence, markParts, wordRule } from "./question";

export interface ApprovalProps {
  call: string;
  request: ApprovalRequest;
  /** Names the subagent that asks. */
  asker?: string;
}

/** It never takes the focus: a key meant for the editor must not answer it. */
export function Approval({ call, request, asker }: ApprovalProps): ReactNode {
  const { answer, notes } = useActions();
  const { objections = [], keys = [], edits = [] } = request;
  const rules = keys.length > 0 ? [] : (request.always ?? []);
  const card = useRef<HTMLFieldSetElement>(null);
  const rulesId = useId();

  function decide(decision: Decision): void {
    answer(call, decision);
    if (card.current?.contains(document.activeElement)) focusComposer();
  }

  /** Secrets live in their fields alone, until they are sent. */
  function allow(): void {
    const fields = [...(card.current?.querySelectorAll<HTMLInputElement>("input[type=password]") ?? [])];
    const empty = fields.find((field) => field.value === "");
    const values = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    if (empty) empty.focus();
    else decide({ allow: true, values: fields.length > 0 ? values : undefined });
  }
  useCommands(keys.length > 0 ? [valuesCommand(allow)] : []);

  /** The second half of a double click could land on the next question. */
  const onClick = (work: () => void) => (event: MouseEvent) => event.detail < 2 && work();

  /** With any modifier too, as someone who is writing an objection does not mean to allow. */
  function onNoteKey(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.key !== "Enter" || isComposing(event)) return;
    if (!event.currentTarget.value.trim()) return;
    event.preventDefault();
    decide({ allow: false });
  }

  function onValueKey(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    allow();
  }

  const namedByEdits = request.subject.split("\n").every((name) => edits.some(({ path }) => path === name));
  const Icon = keys.length > 0 ? KeyRound : ShieldAlert;
  return (
    <fieldset ref={card} className={styles.approval} aria-label={request.title}>
      <div className={styles.body}>
        <p className={styles.title}>
          <Icon size={14} aria-hidden />
          {revealHidden(request.title)}
        </p>
        {asker && (
          <p className={styles.asker} title={asker}>
            {asker}
          </p>
        )}
        {!namedByEdits && (
          <pre className={styles.subject}>
            {markParts(request.subject, objections).map(({ start, text, marked }) =>
              marked ? <mark key={start}>{revealHidden(text)}</mark> : revealHidden(text),
            )}
          </pre>
        )}
        {edits.length > 0 && <Edits edits={edits} opens={false} />}
        <Reasons reason={request.reason} objections={objections} />
        {keys.map((key) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: it holds the field
          <label key={key} className={styles.value}>
            <code>{key}</code>
            <TextInput
              type="password"
              name={key}
              placeholder="Its value"
              autoComplete="new-password"
              onKeyDown={onValueKey}
            />
          </label>
        ))}
        {rules.length > 0 && <Rules id={rulesId} rules={rules} />}
        <input
          className={styles.note}
          aria-label="Note for the agent if you deny"
          placeholder="If you deny, say what to do instead"
          defaultValue={notes.get(call)}
          onChange={(event) => notes.set(call, event.target.value)}
          onKeyDown={onNoteKey}
        />
      </div>
      <div className={styles.buttons}>
        <Tooltip label="Deny" keysOf="chat.deny">
          <Button className={styles.deny} onClick={onClick(() => decide({ allow: false }))}>
            Deny
          </Button>
        </Tooltip>
        {rules.length > 0 && (
          <Tooltip label="Allow it, and store the rule" keysOf="chat.always">
            <Button aria-describedby={rulesId} onClick={onClick(() => decide({ allow: true, always: true }))}>
              Always allow
            </Button>
          </Tooltip>
        )}
        <Tooltip label={keys.length > 0 ? "Write to the file" : "Allow it this time"} keysOf="chat.allow">
          <Button variant="primary" onClick={onClick(allow)}>
            {keys.length > 0 ? "Write to the file" : "Allow once"}
          </Button>
        </Tooltip>
      </div>
    </fieldset>
  );
}

function Reasons({ reason, objections }: { reason: string; objections: Objection[] }): ReactNode {
  return (
    <div className={styles.reasons}>
      {objections.map(({ part, reason }) => (
        <p key={`${part} ${reason}`}>
          {objections.length > 1 && <code className={styles.part}>{revealHidden(part)}</code>}
          <Sentence>{asSentence(objections.length > 1 ? `: ${reason}` : reason)}</Sentence>
        </p>
      ))}
      <p>
        <Sentence>{reason}</Sentence>
      </p>
    </div>
  );
}

function Rules({ id, rules }: { id: string; rules: Rule[] }): ReactNode {
  return (
    <p id={id} className={styles.reasons}>
      “Always” stores {rules.length > 1 ? "rules" : "a rule"} in Settings to allow{" "}
      {rules.map(wordRule).map(([before, name, place], index, all) => (
        <Fragment key={`${before} ${name}`}>
          {index > 0 && ", and "}
          {before} <code className={styles.part}>{revealHidden(name)}</code>
          {all[index + 1]?.[2] !== place && ` ${place}`}
        </Fragment>
      ))}
      .
    </p>
  );
}
