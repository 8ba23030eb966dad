import type { UndoReport } from "../../../api";
import { baseName, countOf } from "../../../kit/format";

/** Folders are never listed, so a report without files may still have changed something. */
export function changedNothing({ files, rounds, conflicts }: UndoReport): boolean {
  return files.length === 0 && (rounds.length === 0 || conflicts.length > 0);
}

export function subjectOf({ files }: UndoReport): string {
  const [first] = files;
  if (!first) return "the changes to folders";
  return files.length === 1 ? baseName(first.path) : countOf(files.length, "file");
}

/** "round 2", "rounds 2 and 4", "7 later rounds". */
export function nameLaterRounds(rounds: readonly number[]): string {
  if (rounds.length > 4) return countOf(rounds.length, "later round");
  const numbers = rounds.toSorted((one, other) => one - other).map(String);
  return `${rounds.length === 1 ? "round" : "rounds"} ${new Intl.ListFormat("en-GB").format(numbers)}`;
}
