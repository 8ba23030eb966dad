import type { ReactNode } from "react";
import styles from "./KeyCaps.module.css";
import { formatKeys } from "./keys";

export function KeyCaps({ keys }: { keys: string }): ReactNode {
  return (
    <span className={styles.caps}>
      {keys.split(" ").map((stroke, index) => (
        <span key={index}>
          {stroke.split("+").map((key) => (
            <kbd key={key}>{formatKeys(key)}</kbd>
          ))}
        </span>
      ))}
    </span>
  );
}
