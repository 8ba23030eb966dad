import type { ReactNode } from "react";
import styles from "./LineCounts.module.css";

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className={styles.counts}>
      <span className={styles.added}>+{added}</span> <span className={styles.removed}>-{removed}</span>
    </span>
  );
}
