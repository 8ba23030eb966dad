import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { Banner } from "../../kit/Banner";
import { Button } from "../../kit/Button";
import styles from "./Welcome.module.css";

export function TourBanner({ onLeave }: { onLeave(): void }): ReactNode {
  return (
    <Banner
      icon={Compass}
      tone="note"
      title="This is the tour."
      detail="The replies are scripted. The tools, the record and Undo are real, and work in a scratch folder."
    >
      <Button onClick={onLeave}>Leave the tour</Button>
    </Banner>
  );
}

const STEPS: [string, string][] = [
  ["Send the prompt", "It is ready in the chat. The agent reads, edits, and asks before it runs a command."],
  ["Review what changed", "The card at the end of the round opens the diff, with what the command changed too."],
  ["Undo it, then redo it", "Edit one of the files first, if you like. Undo keeps your lines."],
];

export function TourGuide(): ReactNode {
  return (
    <div>
      <h2 className={styles.guideTitle}>A round, from prompt to Undo</h2>
      <ol className={styles.guide}>
        {STEPS.map(([title, detail]) => (
          <li key={title}>
            <p className={styles.stepTitle}>{title}</p>
            <p className={styles.muted}>{detail}</p>
          </li>
        ))}
      </ol>
    </div>
  );
}
