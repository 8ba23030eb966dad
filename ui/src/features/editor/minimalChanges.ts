import { diff } from "@codemirror/merge";
import type { ChangeSpec } from "@codemirror/state";

/** The changes that turn one text into the other, leaving what they share, and a cursor in it, in place. */
export function minimalChanges(from: string, to: string): ChangeSpec {
  return diff(from, to, { scanLimit: 5000, timeout: 50 }).map((change) => ({
    from: change.fromA,
    to: change.toA,
    insert: to.slice(change.fromB, change.toB),
  }));
}
