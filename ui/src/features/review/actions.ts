import { type ChangedFile, call, type Keep, type Undo } from "../../api";
import { perform } from "./flows/ask";
import { redo } from "./flows/redo";
import { undo } from "./flows/undo";
import { type ReviewScope, roundOf } from "./scope";

/** Without paths or hunks, it marks the whole scope. It gives the files that it marked. */
export async function keep(
  scope: ReviewScope,
  part: Partial<Pick<Keep, "paths" | "hunks" | "unkeep">> = {},
): Promise<ChangedFile[] | null> {
  const request = { session: scope.session, round: roundOf(scope), paths: [], hunks: [], unkeep: false, ...part };
  return perform("Marking…", request, async () => (await call("review.keep", request)).files);
}

function reach(scope: ReviewScope): { session: string; round: number | undefined; all: boolean } {
  return { session: scope.session, round: roundOf(scope), all: scope.kind !== "round" };
}

export function undoAll(
  scope: ReviewScope,
  options: Partial<Pick<Undo, "only" | "include_kept" | "exclude_commands">> = {},
): Promise<void> {
  return undo({ ...reach(scope), ...options });
}

/** Pointing at a file that changed in the background is the choice that undoing it needs. */
export function undoFile(scope: ReviewScope, file: ChangedFile): Promise<void> {
  const include_background = file.by === "background";
  return undo({ ...reach(scope), only: scope.kind === "round", paths: [file.path], include_background });
}

export function undoHunk(scope: ReviewScope, id: string): Promise<void> {
  return undo({ session: scope.session, hunks: [id] });
}

export function redoAll(scope: ReviewScope): Promise<void> {
  return redo(reach(scope));
}

export function redoFile(scope: ReviewScope, file: ChangedFile): Promise<void> {
  return redo({ ...reach(scope), paths: [file.path] });
}
