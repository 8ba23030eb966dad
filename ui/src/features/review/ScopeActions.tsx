import { Check, ChevronDown, History, Redo2, RotateCcw, SquareTerminal, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Changes } from "../../api";
import { Button, IconButton } from "../../kit/Button";
import { Menu, MenuItem, MenuSeparator } from "../../kit/Menu";
import { keep, redoAll, undoAll } from "./actions";
import { mayHaveKept } from "./changes";
import styles from "./ScopeActions.module.css";
import type { ReviewScope } from "./scope";

/** What can be done with a whole scope. Only what would do something is offered. */
export function ScopeActions({ scope, changes }: { scope: ReviewScope; changes: Changes }): ReactNode {
  const { files, can_undo: pending, can_redo: undone } = changes;
  const inRound = scope.kind === "round";
  const kept = scope.kind !== "pending" && files.some(mayHaveKept);
  const byCommand = files.some((file) => file.pending && file.by === "command");
  const revertTitle = inRound ? "Revert round" : "Revert session";
  const revert = (): Promise<void> => undoAll(scope, { include_kept: true });

  return (
    <div className={styles.actions}>
      {undone && pending && (
        <IconButton icon={Redo2} size={14} variant="secondary" label="Redo All" onClick={() => redoAll(scope)} />
      )}
      {undone && !pending && (
        <Button icon={Redo2} onClick={() => redoAll(scope)}>
          Redo All
        </Button>
      )}
      {!pending && kept && (
        <Button icon={History} onClick={revert}>
          {revertTitle}
        </Button>
      )}
      {pending && (
        <div className={styles.joined}>
          <Button icon={Undo2} onClick={() => undoAll(scope)}>
            Undo All
          </Button>
          {(inRound || byCommand || kept) && (
            <Menu
              align="end"
              trigger={<IconButton icon={ChevronDown} size={14} variant="secondary" label="More ways to undo" />}
            >
              {inRound && (
                <MenuItem icon={Undo2} onSelect={() => undoAll(scope, { only: true })} detail="later rounds stay">
                  Undo this round only
                </MenuItem>
              )}
              {byCommand && (
                <MenuItem icon={SquareTerminal} onSelect={() => undoAll(scope, { exclude_commands: true })}>
                  Undo all but what commands changed
                </MenuItem>
              )}
              {kept && (
                <>
                  <MenuItem icon={History} onSelect={revert} detail="kept changes too">
                    {revertTitle}
                  </MenuItem>
                  <MenuSeparator />
                  <MenuItem icon={RotateCcw} onSelect={() => keep(scope, { unkeep: true })}>
                    Set kept changes back to pending
                  </MenuItem>
                </>
              )}
            </Menu>
          )}
        </div>
      )}
      {pending && (
        <Button variant="primary" icon={Check} onClick={() => keep(scope)}>
          Keep All
        </Button>
      )}
    </div>
  );
}
