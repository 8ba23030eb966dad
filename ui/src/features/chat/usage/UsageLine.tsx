import type { ReactNode } from "react";
import type { Usage } from "../../../api";
import { exactCount, summarise } from "../../../kit/usage";
import styles from "./Usage.module.css";

export function UsageLine({ usage, model }: { usage: Usage; model: string }): ReactNode {
  const exact = [
    `${exactCount(usage.input_tokens)} tokens in`,
    `${exactCount(usage.cached_tokens)} of them read from the cache`,
    `${exactCount(usage.output_tokens)} tokens out`,
  ];
  return (
    <p className={styles.line} title={[model, ...exact].join("\n")}>
      <span className={styles.model}>{model}</span> <span>{summarise(usage)}</span>
    </p>
  );
}
