import type { ReactNode } from "react";
import type { Usage } from "../../../api";
import { grouped } from "../../../kit/format";
import { summarise } from "../../../kit/usage";
import styles from "./Usage.module.css";

export function UsageLine({ usage, model }: { usage: Usage; model: string }): ReactNode {
  const exact = [
    `${grouped(usage.input_tokens)} tokens in`,
    `${grouped(usage.cached_tokens)} of them read from the cache`,
    `${grouped(usage.output_tokens)} tokens out`,
  ];
  return (
    <p className={styles.line} title={[model, ...exact].join("\n")}>
      <span className={styles.model}>{model}</span> <span>{summarise(usage)}</span>
    </p>
  );
}
