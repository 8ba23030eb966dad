import { Compass, Plug } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../kit/Button";
import styles from "./Welcome.module.css";

/** What is offered while no model is set up. */
export function FirstSteps({ onConnect, onTour }: { onConnect(): void; onTour(): void }): ReactNode {
  return (
    <div className={styles.steps}>
      <div className={styles.step}>
        <h2 className={styles.stepTitle}>No model is set up yet</h2>
        <p className={styles.muted}>Use a model on this machine, or any OpenAI-compatible service.</p>
        <Button variant="primary" icon={Plug} onClick={onConnect}>
          Connect a model
        </Button>
      </div>
      <div className={styles.step}>
        <h2 className={styles.stepTitle}>Or look around first</h2>
        <p className={styles.muted}>One round on a sample project, with scripted replies and the real Undo.</p>
        <Button icon={Compass} onClick={onTour}>
          Take the tour
        </Button>
      </div>
    </div>
  );
}
