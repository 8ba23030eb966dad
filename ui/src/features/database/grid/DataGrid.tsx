// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its cells freely
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useId,
  useImperativeHandle,
  useLayoutEffect,
  useState,
} from "react";
import { pressedCommand } from "../../../kit/bindings";
import type { Command } from "../../../kit/commands";
import { matchesKeys } from "../../../kit/keys";
import { showError } from "../../../kit/toast";
import styles from "./Grid.module.css";
import { Header } from "./Header";
import { type GridColumn, type GridRows, HEADER_HEIGHT, ROW_HEIGHT } from "./model";
import { Row } from "./Row";
import { afterKey, areaOf, only, type Position, type Selection } from "./selection";
import { type MouseActions, useMouse } from "./useMouse";
import { useViewport } from "./useViewport";
import type { Widths } from "./useWidths";

export interface GridHandle {
  focus(): void;
  /** Scrolls to a cell once the next render has drawn it. */
  reveal(position: Position): void;
}

interface Props extends MouseActions {
  ref: Ref<GridHandle>;
  label: string;
  columns: readonly GridColumn[];
  rows: GridRows;
  widths: Widths;
  selection: Selection;
  /** When it changes, the grid scrolls to the top. */
  arrangement: string;
  /** There are rows beyond these. */
  more: boolean;
  /** The rows are about to be replaced. */
  stale: boolean;
  readOnly: boolean;
  /** They run by their keys while the grid has the focus. */
  commands: readonly Command[];
  /** It covers the current cell. */
  editor: ReactNode;
  onType(character: string): void;
  onPaste(text: string): void;
  /** It is called again and again while the end is near. */
  onNearEnd(): void;
}

/** More rows are asked for this far before the end, and later if pages are short, as their values are then large. */
const ROWS_AHEAD = 60;

export function DataGrid(props: Props): ReactNode {
  const { columns, rows, widths, selection, arrangement, more, editor, onSelect } = props;
  const { anchor } = selection;
  const size = { rows: rows.count, columns: columns.length };
  const area = areaOf(selection, size);
  const viewport = useViewport(rows.count, widths.list, anchor);
  const { scroller, offsets } = viewport;
  const mouse = useMouse({ ...props, viewport, area });
  const currentId = `${useId()}${anchor.row}-${anchor.column}`;

  const [wanted, reveal] = useState<Position | null>(null);
  const scrollTo = useEffectEvent(viewport.reveal);
  useLayoutEffect(() => void (wanted && scrollTo(wanted)), [wanted]);
  useLayoutEffect(() => scrollTo({ row: 0 }), [arrangement]);
  useImperativeHandle(props.ref, () => ({
    focus: () => scroller.current?.focus({ preventScroll: true }),
    reveal: (position) => reveal({ ...position }),
  }));

  function lookAhead(): void {
    if (more && !props.stale && viewport.rowsBelow() <= Math.min(ROWS_AHEAD, rows.count / 4)) props.onNearEnd();
  }
  const lookAheadAgain = useEffectEvent(lookAhead);
  useEffect(() => lookAheadAgain(), [more, props.stale, rows.count]);

  // Browsers differ in where they send a paste that no text field takes.
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    if (document.activeElement !== scroller.current) return;
    event.preventDefault();
    props.onPaste(event.clipboardData?.getData("text/plain") ?? "");
  });
  useEffect(() => {
    const listener = (event: ClipboardEvent): void => onPaste(event);
    document.addEventListener("paste", listener);
    return () => document.removeEventListener("paste", listener);
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || matchesKeys("Mod+V", event)) return;
    // An input method goes on in the editor.
    if ((event.key === "Dead" || event.key === "Process") && !props.readOnly) props.onOpen();
    const command = pressedCommand(props.commands, event);
    const moved = afterKey(selection, event, size, viewport.rowsInSight());
    const types = event.getModifierState("AltGraph") || !(event.ctrlKey || event.metaKey || event.altKey);
    if (command) (async () => command.run())().catch(showError);
    else if (moved) {
      onSelect(moved);
      viewport.reveal(moved.head);
    } else if (event.key === "Escape" && (area.top < area.bottom || area.left < area.right)) onSelect(only(anchor));
    else if (matchesKeys("Enter", event) || matchesKeys("F2", event)) props.onOpen();
    else if (types && [...event.key].length === 1) props.onType(event.key);
    else return;
    event.preventDefault();
  }

  const measures = {
    "--gutter": `${offsets[0]}px`,
    "--width": `${offsets.at(-1)}px`,
    "--row-height": `${ROW_HEIGHT}px`,
    "--header-height": `${HEADER_HEIGHT}px`,
  } as CSSProperties;

  return (
    <div
      ref={scroller}
      className={styles.grid}
      style={measures}
      role="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-rowcount={more ? -1 : rows.count + 1}
      aria-colcount={columns.length + 1}
      aria-multiselectable
      aria-readonly={props.readOnly}
      aria-busy={props.stale}
      aria-activedescendant={viewport.rows.length > 0 && viewport.columns.length > 0 ? currentId : undefined}
      onKeyDown={onKeyDown}
      onScroll={lookAhead}
      {...mouse}
    >
      <Header columns={columns} shown={viewport.columns} offsets={offsets} />
      <div className={styles.body} role="rowgroup" style={{ height: rows.count * ROW_HEIGHT }}>
        {viewport.rows.map((index) => {
          const row = rows.at(index);
          const selected = index >= area.top && index <= area.bottom;
          const current = index === anchor.row;
          return (
            row && (
              <Row
                key={row.id}
                row={row}
                index={index}
                columns={columns}
                shown={viewport.columns}
                offsets={offsets}
                left={selected ? area.left : -1}
                right={selected ? area.right : -1}
                current={current ? anchor.column : -1}
                currentId={current ? currentId : ""}
                editor={current ? editor : null}
              />
            )
          );
        })}
      </div>
    </div>
  );
}
