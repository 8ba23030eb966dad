import type { ReactNode } from "react";
import { Button } from "../kit/Button";
import { useCommands } from "../kit/commands";
import { cancelWork, useLongWork } from "../kit/progress";
import { Spinner } from "../kit/states";
import styles from "./Toasts.module.css";

/** A card among the toasts for each piece of work that takes a while. */
export function LongWork(): ReactNode {
  const { all } = useLongWork();
  const latest = all.findLast(({ cancelling }) => !cancelling);
  useCommands(
    latest ? [{ id: "work.cancel", title: "Cancel the Work in Progress", run: () => cancelWork(latest) }] : [],
  );
  return all.map((work) => {
    const { ticket, label, percent, cancelling } = work;
    return (
      <div key={ticket} className={styles.work}>
        <Spinner />
        <div className={styles.words}>
          <p>{label}…</p>
          {percent !== null && <progress aria-label={label} max={100} value={percent} />}
        </div>
        {/* The card is about to go, so a click leaves the focus where it is. */}
        <Button
          aria-disabled={cancelling}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => cancelling || cancelWork(work)}
        >
          {cancelling ? "Cancelling…" : "Cancel"}
        </Button>
      </div>
    );
  });
}
