import { call, type SavedConnection, type TableName } from "../../../api";
import type { Command } from "../../../kit/commands";
import { showDialog } from "../connections/actions";
import { disconnect } from "../connections/ending";
import { askToExport } from "../export/request";
import { quoteTable } from "../quoting";
import { showStructure } from "../table";
import { openQuery, openTable } from "../tabs";
import { read, refreshCatalogue } from "./catalogue";
import type { Item, Row } from "./rows";

const copy = (text: string): Promise<void> => navigator.clipboard.writeText(text);

async function queryTable({ id, dialect }: SavedConnection, table: TableName): Promise<void> {
  const current = (await read("db.schemas", { connection: id }))?.current;
  openQuery(id, { sql: `select *\nfrom ${quoteTable(table, dialect, current)};`, title: table.name, run: true });
}

export function showDefinition(connection: string, table: TableName, preview = false): void {
  showStructure(openTable(connection, table, undefined, preview));
}

function nameOf(item: Item): string | null {
  if (item.kind === "schema") return item.name;
  if (item.kind === "table") return item.table.name;
  if (item.kind === "column") return item.column.name;
  return item.kind === "index" ? item.index.name : null;
}

/** What can be done with a row, in the groups of its menu. The tree binds the keys. */
export function rowCommands({ connection, item }: Row): Command[][] {
  const { id } = connection;
  const command = (name: string, title: string, run: () => unknown): Command => ({
    id: `database.tree.${name}`,
    title,
    ownKeys: true,
    run,
  });
  const name = item.kind === "connection" ? connection.settings.name : nameOf(item);
  const copying = name === null ? [] : [command("copy", "Copy Name", () => copy(name))];
  const refresh = command("refresh", "Refresh", () => refreshCatalogue(id));

  if ("table" in item) {
    const { table } = item;
    const copyDefinition = async (): Promise<void> =>
      copy((await call("db.definition", { connection: id, table })).sql);
    return [
      [
        command("open", "Open Table", () => openTable(id, table)),
        command("query", "Query Table", () => queryTable(connection, table)),
        command("definition", "Show Structure and DDL", () => showDefinition(id, table)),
        command("export", "Export Table…", () => askToExport({ connection: id, name: table.name, table })),
      ],
      [...copying, command("copyDefinition", "Copy DDL", copyDefinition)],
      [refresh],
    ];
  }
  const own = item.kind === "connection";
  const remove = (): void => showDialog({ kind: "remove", connection });
  return [
    [command("query", "New Query", () => openQuery(id)), refresh],
    [...copying, ...(own ? [command("copyAddress", "Copy Address", () => copy(connection.address))] : [])],
    [
      command("edit", "Edit Connection…", () => showDialog({ kind: "form", connection })),
      command("disconnect", "Disconnect", () => disconnect(connection)),
      ...(own ? [command("remove", "Remove Connection…", remove)] : []),
    ],
  ];
}
