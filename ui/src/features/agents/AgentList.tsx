import { Bot, CircleAlert, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { AgentSource } from "../../api";
import { Button } from "../../kit/Button";
import styles from "./Agents.module.css";
import type { Item } from "./drafts";

const SOURCES: [AgentSource, string][] = [
  ["built_in", "Built in"],
  ["user", "Yours"],
  ["workspace", "This workspace"],
];

export interface AgentListProps {
  items: Item[];
  selected: string;
  onSelect(name: string): void;
  onNew(): void;
}

export function AgentList({ items, selected, onSelect, onNew }: AgentListProps): ReactNode {
  return (
    <nav className={styles.list} aria-label="Agents">
      <Button icon={Plus} onClick={onNew}>
        New agent
      </Button>
      {SOURCES.map(([source, heading]) => {
        const own = items.filter((item) => item.source === source);
        if (own.length === 0) return null;
        return (
          <ul key={source} className={styles.group} aria-label={heading} data-heading={heading}>
            {own.map(({ name, saved, draft }) => (
              <li key={name}>
                <button
                  type="button"
                  className={styles.item}
                  aria-current={name === selected}
                  title={saved?.error?.message ?? saved?.definition?.description}
                  onClick={() => onSelect(name)}
                >
                  {saved?.error ? (
                    <CircleAlert size={14} className={styles.bad} role="img" aria-label="Cannot be used:" />
                  ) : (
                    <Bot size={14} color="var(--muted)" aria-hidden />
                  )}
                  <span className={styles.name}>{name}</span>
                  {draft && <span className={styles.unsaved} role="img" aria-label="unsaved" />}
                </button>
              </li>
            ))}
          </ul>
        );
      })}
    </nav>
  );
}
