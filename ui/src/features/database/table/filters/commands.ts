import type { TableView } from "../../../../api";
import type { Cell } from "../../grid/values";
import { gridCommand } from "../rows/commands";
import type { ViewCommands } from "../rows/Rows";
import { filterFor, withFilter } from "./view";

/** Sorting and filtering by the current cell and its column. */
export function viewCommands(
  view: TableView,
  setView: (view: TableView) => void,
  askForFilter: (column: string) => void,
): (column: string, cell: Cell) => ViewCommands {
  return (column, cell) => {
    const sort = (descending: boolean) => () => setView({ ...view, order: [{ column, descending }] });
    const unsort = gridCommand("unsort", "Remove Sorting", () => setView({ ...view, order: [] }));
    const keep = (): void => setView(withFilter(view, filterFor(column, cell ?? null)));
    return {
      cell: cell === undefined ? [] : [gridCommand("filterValue", "Filter by This Value", keep)],
      column: [
        gridCommand("ascending", "Sort Ascending", sort(false)),
        gridCommand("descending", "Sort Descending", sort(true)),
        ...(view.order.length > 0 ? [unsort] : []),
        gridCommand("filterColumn", "Filter by This Column…", () => askForFilter(column)),
      ],
    };
  };
}
