import type { ForeignKey } from "../../../../api";
import type { Command } from "../../../../kit/commands";
import type { Position } from "../../grid/selection";
import { openTable } from "../../tabs";
import { WHOLE_TABLE } from "../filters/view";
import { changeTableState } from "../state";
import { gridCommand } from "./commands";
import type { Sheet } from "./sheet";

/** One for each foreign key by which a cell refers to a row. */
export function linkCommands(connection: string, sheet: Sheet, { row, column }: Position): Command[] {
  const followed = (key: ForeignKey) => {
    const filters = sheet.referred(row, key);
    return filters ? [{ table: key.table, view: { ...WHOLE_TABLE, filters } }] : [];
  };
  return sheet
    .foreignKeys(column)
    .flatMap(followed)
    .map(({ table, view }, index) =>
      gridCommand(`follow${index}`, `Go to the Row in ${table.name}`, () =>
        // Its tab may be open, and show something else by now.
        changeTableState(openTable(connection, table, view), { view, structure: false }),
      ),
    );
}
