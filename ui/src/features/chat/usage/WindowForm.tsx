import { type FormEvent, type ReactNode, useId, useState } from "react";
import { call, toWireError } from "../../../api";
import { Button } from "../../../kit/Button";
import { TextInput } from "../../../kit/fields";
import { parseTokens } from "../../../kit/usage";
import styles from "./Usage.module.css";

const SMALLEST_WINDOW = 1024;
const LARGEST_WINDOW = 100_000_000;

export interface WindowFormProps {
  provider: string;
  model: string;
  onSaved(tokens: number): void;
}

export function WindowForm({ provider, model, onSaved }: WindowFormProps): ReactNode {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string | null>(null);
  const [saving, setSaving] = useState(false);
  const problemId = useId();

  function save(event: FormEvent): void {
    event.preventDefault();
    const tokens = parseTokens(text);
    if (tokens === null || tokens < SMALLEST_WINDOW || tokens > LARGEST_WINDOW) {
      setProblem("Give a number of tokens, such as 32768 or 200k.");
      return;
    }
    setSaving(true);
    call("models.save_provider", { name: provider, for_model: model, context_window: tokens })
      .then(
        () => onSaved(tokens),
        (thrown) => setProblem(toWireError(thrown).message),
      )
      .finally(() => setSaving(false));
  }

  return (
    <form className={styles.window} onSubmit={save}>
      <p className={styles.remark}>The window of {model} is not known, so this one is assumed.</p>
      <div className={styles.fields}>
        <TextInput
          aria-label="Context window in tokens"
          aria-invalid={problem !== null}
          aria-describedby={problem ? problemId : undefined}
          placeholder="Tokens, such as 32k"
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setProblem(null);
          }}
        />
        <Button type="submit" disabled={saving}>
          Set the window
        </Button>
      </div>
      {problem && (
        <p id={problemId} className={styles.problem} role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}
