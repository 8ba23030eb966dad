import type { Step, StepFile } from "../../api";
import { hasChanges, isCommand, isError, type Status, statusOf } from "./steps";

export const KINDS = [
  { value: "all", label: "All" },
  { value: "changes", label: "Changes" },
  { value: "commands", label: "Commands" },
  { value: "reads", label: "Reads" },
  { value: "errors", label: "Errors" },
] as const;

export interface Filters {
  kind: (typeof KINDS)[number]["value"];
  tool: string | null;
  status: Status | null;
  /** Part of a path that the step names or changed. */
  file: string;
  text: string;
}

export const NO_FILTERS: Filters = { kind: "all", tool: null, status: null, file: "", text: "" };

const OF_KIND: Record<Filters["kind"], (step: Step) => boolean> = {
  all: () => true,
  changes: (step) => hasChanges(step) || step.call_kind === "change",
  commands: isCommand,
  reads: (step) => step.call_kind === "read",
  errors: isError,
};

export function isFiltering({ kind, tool, status, file, text }: Filters): boolean {
  return kind !== "all" || tool !== null || status !== null || file !== "" || text !== "";
}

/** `withText` are the ids of the steps that hold the filter's text, which only the record knows. */
export function passing(steps: readonly Step[], filters: Filters, withText: readonly string[] | null): Set<Step> {
  const ids = withText && new Set(withText);
  const file = filters.file.trim().toLowerCase();
  const isSought = (path: string): boolean => path.toLowerCase().includes(file);
  const isSoughtFile = ({ path, from = "" }: StepFile): boolean => isSought(path) || isSought(from);
  const text = filters.text.toLowerCase();
  const passes = (step: Step): boolean =>
    OF_KIND[filters.kind](step) &&
    (filters.tool === null || step.tool === filters.tool) &&
    (filters.status === null || statusOf(step) === filters.status) &&
    (file === "" || Boolean(step.paths?.some(isSought) || step.files?.some(isSoughtFile))) &&
    (ids === null || ids.has(step.id) || Boolean(step.tool?.toLowerCase().includes(text)));
  return new Set(steps.filter(passes));
}
