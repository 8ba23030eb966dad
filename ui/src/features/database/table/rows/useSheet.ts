import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Table } from "../../../../api";
import { grouped } from "../../../../kit/format";
import { showToast } from "../../../../kit/toast";
import { MOST_CHANGES, type Staged } from "../staging/staged";
import { readStaged, type Slot, stage, useProgress, useStaged } from "../staging/store";
import type { Outcome } from "./edits";
import { type Data, Sheet } from "./sheet";

export interface Editable {
  sheet: Sheet;
  /** Why nothing can be edited just now. */
  lock: string | null;
  /** Stages what an action gives, and returns the index of the first row that it added. */
  change(action: (staged: Staged) => Outcome, burst?: string): number | null;
}

const insertsIn = (staged: Staged): number => staged.filter(({ type }) => type === "insert").length;

/** `onApplied` is to read the rows again. */
export function useSheet(
  slot: Slot | null,
  data: Data,
  table: Table | null,
  readOnly: string | null,
  onApplied: () => void,
): Editable {
  const staged = useStaged(data.keys ? slot : null);
  const { ticket, failure, applied } = useProgress(slot);
  // Applied edits stay in sight on the `outdated` rows, so that the old values do not flash.
  const [seen, setSeen] = useState<{ applied: Staged | null; outdated?: Data["rows"] }>({ applied });
  if (applied !== seen.applied) setSeen({ applied, outdated: applied ? data.rows : undefined });
  else if (seen.outdated && seen.outdated !== data.rows) setSeen({ applied });
  const outdated = seen.outdated !== undefined;
  const readAgain = useEffectEvent(onApplied);
  useEffect(() => void (outdated && readAgain()), [outdated]);

  const shown = (outdated && applied) || staged;
  const failed = failure?.row ?? null;
  const sheet = useMemo(() => new Sheet(data, table, shown, failed), [data, table, shown, failed]);
  const waiting = outdated ? "The edits are applied. The rows have to be read again first." : null;
  const lock = readOnly ?? (ticket === null ? waiting : "The edits are being applied.");

  return {
    sheet,
    lock,
    change(action, burst) {
      if (!slot || lock !== null) {
        if (lock !== null) showToast({ message: lock });
        return null;
      }
      const before = readStaged(slot);
      const { staged: after, complaint } = action(before);
      if (after.length > MOST_CHANGES) {
        const most = grouped(MOST_CHANGES);
        showToast({ message: `At most ${most} rows can be pending`, detail: "Change more with a query." });
        return null;
      }
      stage(slot, () => after, burst);
      if (complaint) showToast({ message: complaint });
      return insertsIn(after) > insertsIn(before) ? insertsIn(before) : null;
    },
  };
}
