// biome-ignore-all lint/suspicious/noArrayIndexKey: lines have no identity but their place
import type { ReactNode } from "react";
import styles from "./PatchLines.module.css";
import { revealHidden } from "./wording";

/** The lines of a unified diff, for when neither version of the file is at hand. */
export function PatchLines({ lines }: { lines: readonly string[] }): ReactNode {
  return (
    <pre className={styles.patch}>
      {lines.map((line, index) => {
        const start = /^@@ -\S+ \+(\d+)/.exec(line)?.[1];
        return (
          <span key={index} data-sign={line[0]}>
            {start === undefined ? revealHidden(line) || " " : `Line ${Math.max(1, Number(start))}`}
          </span>
        );
      })}
    </pre>
  );
}
