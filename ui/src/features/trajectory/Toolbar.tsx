import { Download, ListFilter, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import type { SessionFormat, Steps } from "../../api";
import { Button, IconButton } from "../../kit/Button";
import { useCommands } from "../../kit/commands";
import { isComposing } from "../../kit/composition";
import { TextInput } from "../../kit/fields";
import { shortCount } from "../../kit/format";
import { Menu, MenuItem } from "../../kit/Menu";
import { Segmented } from "../../kit/Segmented";
import { Spinner } from "../../kit/states";
import { showError } from "../../kit/toast";
import { percent, summarise } from "../../kit/usage";
import { exportSession, FORMATS } from "./export";
import { FilterBar } from "./FilterBar";
import { type Filters, isFiltering, KINDS, NO_FILTERS } from "./filters";
import styles from "./Toolbar.module.css";

interface Props {
  trajectory: Steps;
  filters: Filters;
  passed: number;
  /** The text has not been looked for yet. */
  seeking: boolean;
  shown: boolean;
  active: boolean;
  onChange(filters: Filters): void;
  onEnterList(): void;
}

export function Toolbar(props: Props): ReactNode {
  const { trajectory, filters, onChange } = props;
  const { usage } = trajectory.session;
  const field = useRef<HTMLInputElement>(null);
  const [opened, setOpened] = useState(false);
  const [exporting, setExporting] = useState(false);
  const showsBar = opened || isFiltering(filters);
  const tokens = usage.input_tokens + usage.output_tokens;

  function exportAs(format: SessionFormat): void {
    if (exporting) return;
    setExporting(true);
    exportSession(trajectory.session, format)
      .catch(showError)
      .finally(() => setExporting(false));
  }

  function toggleBar(): void {
    if (showsBar) onChange(NO_FILTERS);
    setOpened(!showsBar);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown" || event.key === "Enter") props.onEnterList();
    else if (event.key === "Escape" && filters.text !== "") onChange({ ...filters, text: "" });
    else return;
    event.preventDefault();
  }

  const commands = [
    {
      id: "trajectory.filter",
      title: "Trajectory: Filter by Text",
      keys: props.active ? undefined : "",
      run: () => {
        field.current?.focus();
        field.current?.select();
      },
    },
    { id: "trajectory.filters", title: "Trajectory: Toggle Filters by Tool, Status and File", run: toggleBar },
    ...KINDS.map(({ value, label }) => ({
      id: `trajectory.kind.${value}`,
      title: `Trajectory: Show ${value === "all" ? "All Steps" : `Only ${label}`}`,
      run: () => onChange(value === "all" ? NO_FILTERS : { ...filters, kind: value }),
    })),
    ...FORMATS.map(({ format, name }) => ({
      id: `trajectory.export.${format}`,
      title: `Trajectory: Export as ${name}`,
      run: () => exportAs(format),
    })),
  ];
  useCommands(props.shown ? commands : []);

  const exportButton = (
    <Button aria-label="Export" aria-busy={exporting}>
      {exporting ? <Spinner /> : <Download size={14} aria-hidden />}
      <span className={styles.label}>Export</span>
    </Button>
  );
  return (
    <>
      <div className={styles.toolbar}>
        <Segmented
          label="Kind of step"
          value={filters.kind}
          options={KINDS}
          onChange={(kind) => onChange({ ...filters, kind })}
        />
        <div className={styles.search}>
          {props.seeking ? <Spinner /> : <Search size={14} aria-hidden />}
          <TextInput
            ref={field}
            aria-label="Filter steps"
            placeholder="Filter steps"
            maxLength={1000}
            value={filters.text}
            onChange={(event) => onChange({ ...filters, text: event.target.value })}
            onKeyDown={onKeyDown}
          />
        </div>
        <IconButton
          icon={ListFilter}
          label={showsBar ? "Clear and hide the filters" : "Filter by tool, status or file"}
          aria-expanded={showsBar}
          onClick={toggleBar}
        />
        {tokens > 0 && (
          <span className={styles.usage} title={summarise(usage)}>
            {shortCount(tokens)} tokens
            {usage.cached_tokens > 0 && ` · ${percent(usage.cached_tokens, usage.input_tokens)} cached`}
          </span>
        )}
        <Menu trigger={exportButton} align="end">
          {FORMATS.map(({ format, name, detail }) => (
            <MenuItem key={format} disabled={exporting} detail={detail} onSelect={() => exportAs(format)}>
              {name}
            </MenuItem>
          ))}
        </Menu>
      </div>
      {showsBar && <FilterBar steps={trajectory.steps} passed={props.passed} filters={filters} onChange={onChange} />}
    </>
  );
}
