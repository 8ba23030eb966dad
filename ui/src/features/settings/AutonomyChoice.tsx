import { type ReactNode, useId, useState } from "react";
import type { Autonomy } from "../../api";
import { showError } from "../../kit/toast";
import styles from "./Security.module.css";
import { saveSettings } from "./store";

export const AUTONOMIES: { value: Autonomy; title: string; detail: string }[] = [
  {
    value: "ask",
    title: "Ask",
    detail: "Every edit waits for you, and so does every command that is not known to only read.",
  },
  {
    value: "auto",
    title: "Auto",
    detail: "Edits run, and commands run in the sandbox. What Undo cannot take back, such as a push, asks first.",
  },
  {
    value: "full",
    title: "Full",
    detail: "Edits and commands run without asking and without a sandbox, with all your rights.",
  },
];

export function AutonomyChoice({ value }: { value: Autonomy }): ReactNode {
  const [saving, setSaving] = useState<Autonomy | null>(null);
  const id = useId();

  async function choose(autonomy: Autonomy): Promise<void> {
    setSaving(autonomy);
    await saveSettings({ autonomy }).catch(showError);
    setSaving((latest) => (latest === autonomy ? null : latest));
  }

  return (
    <div className={styles.choices} role="radiogroup" aria-label="Autonomy">
      {AUTONOMIES.map(({ value: level, title, detail }) => (
        <label key={level} className={styles.choice}>
          <input
            type="radio"
            name={id}
            checked={level === (saving ?? value)}
            aria-labelledby={`${id}-${level}`}
            aria-describedby={`${id}-${level}-detail`}
            onChange={() => choose(level)}
          />
          <span id={`${id}-${level}`}>{title}</span>
          <small id={`${id}-${level}-detail`}>{detail}</small>
        </label>
      ))}
    </div>
  );
}
