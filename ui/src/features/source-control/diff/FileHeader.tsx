import { ChevronDown, ChevronRight, SquareArrowOutUpRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Hunk } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { Button, IconButton } from "../../../kit/Button";
import { LineCounts } from "../../../kit/LineCounts";
import { legible } from "../words";
import styles from "./Diff.module.css";
import type { Decision } from "./decisions";
import type { DiffedFile } from "./useFiles";

interface Props {
  file: DiffedFile;
  hunks: readonly Hunk[] | undefined;
  comparesSides: boolean;
  collapsed: boolean;
  decisions: readonly Decision[];
  onDecide(decision: Decision): void;
  onToggle(): void;
  onOpen(): void;
}

function labelOf({ status, from, binary }: DiffedFile): string | null {
  if (from) return `renamed from ${legible(from)}`;
  return status === "added" ? "new" : status === "deleted" ? "deleted" : binary ? "binary" : null;
}

export function FileHeader(props: Props): ReactNode {
  const { file, hunks = [], comparesSides, collapsed, decisions, onDecide, onToggle, onOpen } = props;
  const Chevron = collapsed ? ChevronRight : ChevronDown;
  const path = legible(file.path);
  const added = file.added ?? hunks.reduce((sum, hunk) => sum + hunk.new_count, 0);
  const removed = file.removed ?? hunks.reduce((sum, hunk) => sum + hunk.old_count, 0);
  const label = comparesSides ? "− current, + incoming" : labelOf(file);
  return (
    <div className={styles.header}>
      <button type="button" className={styles.toggle} aria-expanded={!collapsed} onClick={onToggle}>
        <Chevron size={14} aria-hidden />
        <span className={styles.path} title={path}>
          <bdi>{path}</bdi>
        </span>
      </button>
      {added + removed > 0 && <LineCounts added={added} removed={removed} />}
      <span className={styles.label}>{label && <Badge title={label}>{label}</Badge>}</span>
      <span className={styles.actions}>
        {file.status !== "deleted" && (
          <IconButton
            icon={SquareArrowOutUpRight}
            size={14}
            label={`Open ${path}`}
            keysOf="git.openHunk"
            onClick={onOpen}
          />
        )}
        {decisions.map((decision) => (
          <Button
            key={decision.verb}
            variant="ghost"
            icon={decision.icon}
            title={decision.verb}
            aria-label={`${decision.verb} ${path}`}
            onClick={() => onDecide(decision)}
          >
            <span className={styles.verb}>{decision.verb}</span>
          </Button>
        ))}
      </span>
    </div>
  );
}
