import type { Command } from "../../../../kit/commands";
import { DELETE } from "../../../../kit/defaultKeys";
import { countOf } from "../../../../kit/format";
import { showToast } from "../../../../kit/toast";
import { copyCells } from "../../grid/clipboard";
import { type Block, toCsv, toJson, toTsv } from "../../grid/formats";
import { type Area, type Selection, span } from "../../grid/selection";
import type { Widths } from "../../grid/useWidths";
import { newRow, type Staged } from "../staging/staged";
import { type Slot, travel } from "../staging/store";
import { deleted, duplicated, filled, type Outcome, reverted } from "./edits";
import type { Sheet } from "./sheet";

/** Its keys work while the grid has the focus. */
export function gridCommand(id: string, title: string, run: () => unknown): Command {
  return { id: `grid.${id}`, title, ownKeys: true, run };
}

/** `partial` says that the user chose every row, of which only some are loaded. */
export function copyCommands(sheet: Sheet, { top, bottom, left, right }: Area, partial: boolean): Command[] {
  if (sheet.count === 0) return [];
  const block = (): Block => ({
    columns: sheet.data.columns.slice(left, right + 1),
    rows: span(top, bottom).map((row) => sheet.at(row)?.cells.slice(left, right + 1) ?? []),
  });
  const copy = (text: string): Promise<void> => navigator.clipboard.writeText(text);
  const command = (id: string, title: string, run: () => Promise<void>): Command =>
    gridCommand(id, title, async () => {
      await run();
      if (partial)
        showToast({ message: `Copied the first ${countOf(sheet.count, "row")}`, detail: "Export has them all." });
    });
  return [
    command("copy", "Copy Cells", () => copyCells(block())),
    command("copyNamed", "Copy Cells with Column Names", () => copy(toTsv(block(), true))),
    command("copyCsv", "Copy Cells as CSV", () => copy(toCsv(block()))),
    command("copyJson", "Copy Cells as JSON", () => copy(toJson(block()))),
  ];
}

export function selectionCommands(selection: Selection, select: (selection: Selection) => void): Command[] {
  const widen = (whole: Selection["whole"]) => () => select({ ...selection, whole });
  return [
    gridCommand("selectAll", "Select All Cells", widen("all")),
    gridCommand("selectRows", "Select Whole Rows", widen("rows")),
    gridCommand("selectColumns", "Select Whole Columns", widen("columns")),
  ];
}

const WIDTH_STEP = 24;

export function widthCommands(widths: Widths, column: number): { fitting: Command[]; stepping: Command[] } {
  const grow = (by: number) => () => widths.resize(column, (widths.list[column] ?? 0) + by);
  return {
    fitting: [
      gridCommand("fit", "Fit Column to Its Values", () => widths.fit([column])),
      gridCommand("fitAll", "Fit All Columns", () => widths.fit(span(0, widths.list.length - 1))),
    ],
    stepping: [
      gridCommand("widen", "Widen Column", grow(WIDTH_STEP)),
      gridCommand("narrow", "Narrow Column", grow(-WIDTH_STEP)),
    ],
  };
}

interface Editing {
  slot: Slot;
  sheet: Sheet;
  selection: Selection;
  area: Area;
  change(action: (staged: Staged) => Outcome): void;
  /** As `change`, and then goes to the first row that it added. */
  add(action: (staged: Staged) => Outcome): void;
}

export function editCommands(editing: Editing): { cells: Command[]; rows: Command[]; history: Command[] } {
  const { slot, sheet, selection, area, change, add } = editing;
  const addRow = gridCommand("addRow", "Add Row", () => add((staged) => ({ staged: [...staged, newRow()] })));
  const history = [
    gridCommand("undo", "Undo Edit in the Grid", () => travel(slot, "past")),
    gridCommand("redo", "Redo Edit in the Grid", () => travel(slot, "future")),
  ];
  if (sheet.count === 0) return { cells: [], rows: [addRow], history };

  const on = (action: typeof deleted) => (): void => change((staged) => action(sheet, staged, area));
  const fill = (value: "" | null) => (): void => change((staged) => filled(sheet, staged, area, value));
  const wholeRows = selection.whole === "rows";
  const rows = area.top < area.bottom ? "Rows" : "Row";
  const hasText = sheet.data.columns.slice(area.left, area.right + 1).every(({ kind }) => kind === "text");
  const touched = area.top < area.bottom || sheet.at(area.top)?.state !== undefined;
  return {
    cells: [
      { ...gridCommand("null", "Set to NULL", fill(null)), keys: wholeRows ? "" : undefined },
      ...(hasText ? [gridCommand("empty", "Set to Empty Text", fill(""))] : []),
      ...(touched ? [gridCommand("revert", "Revert Edit", on(reverted))] : []),
    ],
    rows: [
      addRow,
      gridCommand("duplicate", `Duplicate ${rows}`, () => add((staged) => duplicated(sheet, staged, area))),
      { ...gridCommand("delete", `Delete ${rows}`, on(deleted)), keys: wholeRows ? DELETE : undefined },
    ],
    history,
  };
}
