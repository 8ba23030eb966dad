import { type ReactNode, useId, useState } from "react";
import { toWireError } from "../../api";
import { Switch, TextInput } from "../../kit/fields";
import { grouped } from "../../kit/format";
import { Sentence } from "../../kit/Sentence";
import { showError } from "../../kit/toast";
import styles from "./Settings.module.css";

export function describeFailure(thrown: unknown): string {
  const { message, hint } = toWireError(thrown);
  return `${message} ${hint}`;
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <h3 id={id} className={styles.sectionTitle}>
        {title}
      </h3>
      <div className={styles.card}>{children}</div>
    </section>
  );
}

/** What ties a control to its row's label and help. */
export interface Naming {
  id: string;
  "aria-describedby": string;
}

interface RowProps {
  label: string;
  help: ReactNode;
  /** The control is not one that a label can point at, and names itself. */
  selfNamed?: boolean;
  children(naming: Naming): ReactNode;
}

export function Row({ label, help, selfNamed, children }: RowProps): ReactNode {
  const id = useId();
  return (
    <div className={styles.row}>
      <div className={styles.words}>
        {selfNamed ? <span>{label}</span> : <label htmlFor={id}>{label}</label>}
        <p id={`${id}-help`} className={styles.help}>
          {typeof help === "string" ? <Sentence>{help}</Sentence> : help}
        </p>
      </div>
      {children({ id, "aria-describedby": `${id}-help` })}
    </div>
  );
}

interface ValueRowProps<Value> {
  label: string;
  help: string;
  value: Value;
  onSave(value: Value): Promise<unknown>;
}

export function SwitchRow({ label, help, value, onSave }: ValueRowProps<boolean>): ReactNode {
  return (
    <Row label={label} help={help}>
      {(naming) => <Switch {...naming} checked={value} onChange={(checked) => onSave(checked).catch(showError)} />}
    </Row>
  );
}

interface TextRowProps extends ValueRowProps<string> {
  placeholder: string;
  /** What is wrong with a text, which is then not saved. */
  check?(text: string): string | null;
}

/** A line of text, saved on Enter or when the focus leaves. */
export function TextRow({ label, help, value, placeholder, check, onSave }: TextRowProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  const [refusal, setRefusal] = useState<string | null>(null);

  function commit(): void {
    if (draft === null) return;
    const complaint = check?.(draft);
    if (complaint) {
      setRefusal(complaint);
      return;
    }
    onSave(draft.trim()).then(
      () => setDraft((latest) => (latest === draft ? null : latest)),
      (thrown) => setRefusal(describeFailure(thrown)),
    );
  }

  return (
    <Row
      label={label}
      help={
        refusal ? (
          <span className={styles.bad}>
            <Sentence>{refusal}</Sentence>
          </span>
        ) : (
          help
        )
      }
    >
      {(naming) => (
        <TextInput
          {...naming}
          className={styles.short}
          placeholder={placeholder}
          aria-invalid={refusal !== null}
          value={draft ?? value}
          onChange={(event) => {
            setDraft(event.target.value);
            setRefusal(null);
          }}
          onBlur={commit}
          onKeyDown={(event) => event.key === "Enter" && commit()}
        />
      )}
    </Row>
  );
}

/** A whole number from `least` to `most`, saved on Enter or when the focus leaves. */
export function NumberRow({
  label,
  help,
  value,
  least = 1,
  most,
  onSave,
}: ValueRowProps<number> & { least?: number; most: number }): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  const invalid = draft !== null && !(/^\d+$/.test(draft.trim()) && Number(draft) >= least && Number(draft) <= most);

  function commit(): void {
    if (draft === null || invalid) return;
    onSave(Number(draft)).then(() => setDraft((latest) => (latest === draft ? null : latest)), showError);
  }

  const complaint = (
    <span className={styles.bad}>
      Enter a whole number from {least} to {grouped(most)}.
    </span>
  );
  return (
    <Row label={label} help={invalid ? complaint : help}>
      {(naming) => (
        <TextInput
          {...naming}
          className={styles.number}
          inputMode="numeric"
          aria-invalid={invalid}
          value={draft ?? value}
          onChange={(event) => setDraft(event.target.value)}
          onBlur={commit}
          onKeyDown={(event) => event.key === "Enter" && commit()}
        />
      )}
    </Row>
  );
}
