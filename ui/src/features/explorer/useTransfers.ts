import { useState } from "react";
import { baseName, parentPath } from "../../kit/format";
import { showError } from "../../kit/toast";
import { canMove, copyItem, type Item, joinPath, moveItem } from "./operations";
import { moveExpanded } from "./useExpanded";

export interface Moving {
  workspace: string;
  /** One file is about to move by itself. What this gives is run once it has. */
  onMoving(from: string, to: string): Promise<() => void>;
  onMoved(from: string, to: string): void;
}

/** What was cut or copied. */
export interface Held {
  items: Item[];
  cuts: boolean;
}

interface Transfers {
  held: Held | null;
  hold(held: Held | null): void;
  paste(folder: string): void;
  duplicate(items: Item[]): void;
  /** It rejects with the reason, and gives false if it is cancelled. */
  move(item: Item, to: string): Promise<boolean>;
  moveInto(items: Item[], folder: string): void;
}

/** Moving and copying. The tree follows each at once, without waiting for the watcher. */
export function useTransfers(
  { workspace, onMoving, onMoved }: Moving,
  reload: (changed: string[]) => void,
  reveal: (path: string) => void,
): Transfers {
  const [held, hold] = useState<Held | null>(null);

  async function move(item: Item, to: string, alone = true): Promise<boolean> {
    // Among several moves, a server would answer for one before it had seen the last.
    const finish = alone && !item.folder ? await onMoving(item.path, to) : undefined;
    if (!(await moveItem(workspace, item, to))) return false;
    onMoved(item.path, to);
    finish?.();
    if (item.folder) moveExpanded(item.path, to);
    reload([item.path, to]);
    reveal(to);
    return true;
  }

  async function moveInto(items: Item[], folder: string): Promise<void> {
    const movable = items.filter((one) => canMove(one, folder));
    for (const item of movable) {
      const moved = await move(item, joinPath(folder, baseName(item.path)), movable.length === 1).catch(showError);
      if (moved === false) return;
    }
  }

  /** Without a folder, or with the item itself, the copy goes beside it. */
  async function copyInto(items: Item[], folder?: string): Promise<void> {
    for (const item of items) {
      const into = folder === undefined || folder === item.path ? parentPath(item.path) : folder;
      try {
        const copy = await copyItem(workspace, item, into);
        if (copy === null) return;
        reload([copy]);
        reveal(copy);
      } catch (thrown) {
        showError(thrown);
      }
    }
  }

  function paste(folder: string): void {
    if (!held) return;
    if (held.cuts) hold(null);
    void (held.cuts ? moveInto : copyInto)(held.items, folder);
  }

  return { held, hold, paste, duplicate: copyInto, move, moveInto };
}
