import type { EditorView } from "@codemirror/view";
import { Check, ChevronDown, ChevronUp, FileDiff, GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../../../kit/Button";
import { useActiveEditor } from "../../../kit/buffers";
import { type Command, useCommands } from "../../../kit/commands";
import { countOf } from "../../../kit/format";
import { showError, showToast } from "../../../kit/toast";
import { openChanges } from "../actions/opening";
import { markResolved, takeSide } from "../actions/staging";
import type { Acceptance } from "./blocks";
import styles from "./Conflicts.module.css";
import { ACCEPTANCES } from "./decorations";
import { accept, blockAt, conflicts, goToConflict } from "./state";

/** For the block that the cursor is in. */
export function acceptCommands(view: EditorView): Command[] {
  function acceptHere(accepted: Acceptance): void {
    const block = blockAt(view.state);
    if (block) accept(view, [block], accepted);
    else showToast({ message: "The cursor is not in a conflict" });
  }
  return ACCEPTANCES.map(([accepted, title]) => ({
    id: `conflict.${accepted}`,
    title,
    run: () => acceptHere(accepted),
  }));
}

export function Bar({ view, path, count }: { view: EditorView; path: string; count: number }): ReactNode {
  const active = useActiveEditor(({ editor }) => editor?.view === view);
  const compare = (): void => openChanges({ type: "conflict" }, path);
  const resolve = (): unknown => markResolved([path]).catch(showError);
  const acceptAll = (accepted: Acceptance) => (): void => accept(view, view.state.field(conflicts) ?? [], accepted);
  const inBlocks: Command[] = [
    { id: "conflict.next", title: "Go to Next", run: () => goToConflict(view, 1) },
    { id: "conflict.previous", title: "Go to Previous", run: () => goToConflict(view, -1) },
    ...acceptCommands(view),
    { id: "conflict.allCurrent", title: "Accept All Current", run: acceptAll("current") },
    { id: "conflict.allIncoming", title: "Accept All Incoming", run: acceptAll("incoming") },
  ];
  const commands: Command[] = [
    ...(count > 0 ? inBlocks : []),
    { id: "conflict.ours", title: "Take the Current File Whole", run: () => takeSide(path, "ours") },
    { id: "conflict.theirs", title: "Take the Incoming File Whole", run: () => takeSide(path, "theirs") },
    { id: "conflict.compare", title: "Compare Sides", run: compare },
    { id: "conflict.resolve", title: "Mark Resolved", run: resolve },
  ];
  useCommands(active ? commands.map((command) => ({ ...command, title: `Conflict: ${command.title}` })) : []);

  const Icon = count > 0 ? GitMerge : Check;
  return (
    <div
      className={styles.bar}
      role="toolbar"
      aria-label="Conflicts in this file"
      onMouseDown={(event) => event.preventDefault()}
    >
      <Icon size={14} color={count > 0 ? "var(--accent)" : "var(--added)"} aria-hidden />
      <span className={styles.summary} role="status">
        {count > 0 ? countOf(count, "conflict") : "No conflicts left"}
      </span>
      {count > 0 && (
        <span className={styles.steps}>
          <IconButton
            icon={ChevronUp}
            label="Previous conflict"
            keysOf="conflict.previous"
            onClick={() => goToConflict(view, -1)}
          />
          <IconButton
            icon={ChevronDown}
            label="Next conflict"
            keysOf="conflict.next"
            onClick={() => goToConflict(view, 1)}
          />
        </span>
      )}
      <IconButton className={styles.compare} icon={FileDiff} size={14} label="Compare the sides" onClick={compare} />
      <Button variant={count > 0 ? "secondary" : "primary"} icon={Check} onClick={resolve}>
        Mark Resolved
      </Button>
    </div>
  );
}
