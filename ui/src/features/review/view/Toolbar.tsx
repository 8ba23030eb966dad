import { ChevronDown, ChevronsDownUp, ChevronsUpDown, Pilcrow } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Changes } from "../../../api";
import { Button, IconButton } from "../../../kit/Button";
import type { DiffMode } from "../../../kit/diff/rows";
import { countOf } from "../../../kit/format";
import { LineCounts } from "../../../kit/LineCounts";
import { Menu, MenuItem, MenuSeparator } from "../../../kit/Menu";
import { Segmented } from "../../../kit/Segmented";
import { showError } from "../../../kit/toast";
import { totalsOf } from "../changes";
import { countRounds } from "../rounds";
import { ScopeActions } from "../ScopeActions";
import { type ReviewScope, roundOf } from "../scope";
import styles from "./ReviewView.module.css";

export interface Setting<Value> {
  value: Value;
  set(value: Value): void;
}

interface Props {
  scope: ReviewScope;
  changes: Changes | undefined;
  mode: Setting<DiffMode>;
  ignoreWhitespace: Setting<boolean>;
  allCollapsed: Setting<boolean>;
  onScopeChange(scope: ReviewScope): void;
}

const modes = [
  { value: "unified", label: "Unified" },
  { value: "split", label: "Split" },
] as const;

export function Toolbar(props: Props): ReactNode {
  const { scope, changes, mode, ignoreWhitespace, allCollapsed } = props;
  const files = changes?.files ?? [];
  return (
    <div className={styles.toolbar}>
      <div className={styles.summary}>
        <ScopeMenu {...props} />
        {files.length > 0 && (
          <>
            <span className={styles.count}>{countOf(files.length, "file")}</span>
            <LineCounts {...totalsOf(files)} />
          </>
        )}
      </div>
      {files.length > 0 && (
        <div className={styles.settings}>
          <IconButton
            icon={allCollapsed.value ? ChevronsUpDown : ChevronsDownUp}
            label={allCollapsed.value ? "Expand all files" : "Collapse all files"}
            onClick={() => allCollapsed.set(!allCollapsed.value)}
          />
          <IconButton
            icon={Pilcrow}
            label="Ignore white space"
            aria-pressed={ignoreWhitespace.value}
            onClick={() => ignoreWhitespace.set(!ignoreWhitespace.value)}
          />
          <Segmented label="Layout of the diff" value={mode.value} options={modes} onChange={mode.set} />
        </div>
      )}
      {changes && <ScopeActions scope={scope} changes={changes} />}
    </div>
  );
}

function ScopeMenu({ scope, onScopeChange }: Props): ReactNode {
  const { session } = scope;
  const current = roundOf(scope);
  const [count, setCount] = useState(current ?? 0);
  const rounds = Array.from({ length: count }, (_, index) => count - index);
  const names = { round: `Round ${current}`, session: "Whole session", pending: "All pending" };
  return (
    <Menu
      onOpenChange={(open) => open && countRounds(session).then(setCount, showError)}
      trigger={
        <Button variant="ghost" className={styles.scope} aria-label={`Scope: ${names[scope.kind]}`}>
          {names[scope.kind]}
          <ChevronDown size={14} aria-hidden />
        </Button>
      }
    >
      {(["pending", "session"] as const).map((kind) => (
        <MenuItem key={kind} checked={scope.kind === kind} onSelect={() => onScopeChange({ session, kind })}>
          {names[kind]}
        </MenuItem>
      ))}
      {rounds.length > 0 && <MenuSeparator />}
      {rounds.map((round) => (
        <MenuItem
          key={round}
          checked={round === current}
          onSelect={() => onScopeChange({ session, kind: "round", round })}
        >
          Round {round}
        </MenuItem>
      ))}
    </Menu>
  );
}
