import type { Undo } from "../../../api";

export type UndoTarget = Pick<Undo, "session"> & Partial<Undo>;

export function undoRequest(target: UndoTarget): Undo {
  return {
    only: false,
    all: false,
    paths: [],
    hunks: [],
    include_kept: false,
    include_background: false,
    exclude_commands: false,
    dry_run: false,
    on_conflict: "abort",
    resolutions: [],
    stop_round: false,
    ...target,
  };
}
