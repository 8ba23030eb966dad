import type { ReactNode } from "react";
import { countOf, grouped } from "../../../kit/format";
import { Tooltip } from "../../../kit/Tooltip";
import { SeverityIcon } from "./SeverityIcon";
import { useProblems } from "./store";

/** The status bar's counts. */
export function ProblemsItem({ className, onClick }: { className?: string; onClick(): void }): ReactNode {
  const errors = useProblems((problems) => problems.errors);
  const warnings = useProblems((problems) => problems.warnings);
  const label = `${countOf(errors, "error")}, ${countOf(warnings, "warning")}`;
  return (
    <Tooltip label={label} keysOf="view.problems" side="top">
      <button type="button" className={className} aria-label={label} onClick={() => onClick()}>
        <SeverityIcon severity="error" size={12} plain={errors === 0} />
        {grouped(errors)}
        <SeverityIcon severity="warning" size={12} plain={warnings === 0} />
        {grouped(warnings)}
      </button>
    </Tooltip>
  );
}
