import { Check, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Sentence } from "../../kit/Sentence";
import { ErrorState, Loading } from "../../kit/states";
import styles from "./Security.module.css";
import { type Sandbox, summarise } from "./sandbox";

export function SandboxFacts({ sandbox: { status, error, reload } }: { sandbox: Sandbox }): ReactNode {
  if (!status) return error ? <ErrorState error={error} onRetry={reload} /> : <Loading label="Trying the sandbox…" />;
  const groups = [
    { label: "In force", Icon: Check, sentences: status.in_force },
    { label: "Not in force", Icon: TriangleAlert, sentences: status.gaps },
  ];
  return (
    <div className={styles.facts}>
      <p className={styles.heading}>{summarise(status).heading}</p>
      {groups.map(
        ({ label, Icon, sentences }) =>
          sentences.length > 0 && (
            <ul key={label} aria-label={label} data-gaps={sentences === status.gaps}>
              {sentences.map((sentence) => (
                <li key={sentence}>
                  <Icon size={13} aria-hidden />
                  <span>
                    <Sentence>{sentence}</Sentence>
                  </span>
                </li>
              ))}
            </ul>
          ),
      )}
    </div>
  );
}
