import type { ReactNode } from "react";
import type { Usage } from "../../../api";
import { grouped } from "../../../kit/format";
import { dollars, percent } from "../../../kit/usage";
import styles from "./Usage.module.css";

export interface UsageTableProps {
  round: Usage | null;
  session: Usage;
}

export function UsageTable({ round, session }: UsageTableProps): ReactNode {
  const row = (name: string, figure: (usage: Usage) => string): ReactNode => (
    <tr>
      <th scope="row">{name}</th>
      <td>{round ? figure(round) : "–"}</td>
      <td>{figure(session)}</td>
    </tr>
  );
  return (
    <table className={styles.table}>
      <thead>
        <tr>
          <th scope="col" className={styles.heading}>
            Usage
          </th>
          <th scope="col">Last round</th>
          <th scope="col">Session</th>
        </tr>
      </thead>
      <tbody>
        {row("Tokens in", (usage) => grouped(usage.input_tokens))}
        {row("Cache hits", (usage) => percent(usage.cached_tokens, usage.input_tokens))}
        {session.cache_write_tokens > 0 && row("Cache writes", (usage) => grouped(usage.cache_write_tokens))}
        {row("Tokens out", (usage) => grouped(usage.output_tokens))}
        {session.cost !== null && row("Cost", (usage) => (usage.cost === null ? "–" : dollars(usage.cost)))}
      </tbody>
    </table>
  );
}
