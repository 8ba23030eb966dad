import { ChevronDown } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Step } from "../../api";
import { Button } from "../../kit/Button";
import { TextInput } from "../../kit/fields";
import { countOf, grouped } from "../../kit/format";
import { Menu, MenuItem } from "../../kit/Menu";
import { type Filters, isFiltering, NO_FILTERS } from "./filters";
import { STATUS_NAMES, statusOf } from "./steps";
import styles from "./Toolbar.module.css";

interface Props {
  steps: readonly Step[];
  passed: number;
  filters: Filters;
  onChange(filters: Filters): void;
}

export function FilterBar({ steps, passed, filters, onChange }: Props): ReactNode {
  const tools = useMemo(() => tally(steps.map((step) => step.tool ?? null)), [steps]);
  const statuses = useMemo(() => tally(steps.map(statusOf)), [steps]);
  return (
    <div className={styles.filters}>
      <Choice
        label="Tool"
        counts={tools}
        value={filters.tool}
        nameOf={(tool) => tool}
        onChange={(tool) => onChange({ ...filters, tool })}
      />
      <Choice
        label="Status"
        counts={statuses}
        value={filters.status}
        nameOf={(status) => STATUS_NAMES[status]}
        onChange={(status) => onChange({ ...filters, status })}
      />
      <TextInput
        className={styles.file}
        aria-label="Filter by file"
        placeholder="File"
        value={filters.file}
        onChange={(event) => onChange({ ...filters, file: event.target.value })}
      />
      <span className={styles.passed} role="status">
        {grouped(passed)} of {countOf(steps.length, "step")}
      </span>
      <Button variant="ghost" disabled={!isFiltering(filters)} onClick={() => onChange(NO_FILTERS)}>
        Clear
      </Button>
    </div>
  );
}

function tally<Value extends string>(values: (Value | null)[]): [Value, number][] {
  const counts = new Map<Value, number>();
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([one], [other]) => one.localeCompare(other));
}

interface ChoiceProps<Value> {
  label: string;
  counts: [Value, number][];
  value: Value | null;
  nameOf(value: Value): string;
  onChange(value: Value | null): void;
}

function Choice<Value extends string>({ label, counts, value, nameOf, onChange }: ChoiceProps<Value>): ReactNode {
  const trigger = (
    <Button className={styles.choice} data-set={value !== null}>
      <span>
        {label}: {value === null ? "Any" : nameOf(value)}
      </span>
      <ChevronDown size={14} aria-hidden />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem checked={value === null} onSelect={() => onChange(null)}>
        Any
      </MenuItem>
      {counts.map(([option, count]) => (
        <MenuItem key={option} checked={option === value} detail={count} onSelect={() => onChange(option)}>
          {nameOf(option)}
        </MenuItem>
      ))}
    </Menu>
  );
}
