import { call, type PastQuery, type SavedConnection } from "../../../api";
import type { Command } from "../../../kit/commands";
import { showToast } from "../../../kit/toast";
import { readText } from "../query/text";
import { openQuery, shell } from "../tabs";

/** Shows it in a tab. It runs only on the connection that it ran on, and only if it is whole. */
export function openEntry(entry: PastQuery, connections: SavedConnection[], run: boolean): void {
  const known = connections.some(({ id }) => id === entry.connection);
  const connection = (known && entry.connection) || "";
  const twin = shell.current?.tabs.find(
    (tab) => tab.kind === "query" && tab.connection === connection && readText(tab.id) === entry.sql,
  );
  if (twin && !run) shell.current?.openTab(twin);
  else openQuery(connection, { sql: entry.sql, run: run && canRun(entry, connections) });
  if (entry.cut)
    showToast({
      message: "This is not all of the SQL that ran",
      detail: "The history hides passwords, and keeps 256 KiB of a run.",
    });
}

export function canRun(entry: PastQuery, connections: SavedConnection[]): boolean {
  return !entry.cut && connections.some(({ id }) => id === entry.connection);
}

/** In the groups of its menu. The list binds the keys. */
export function entryCommands(workspace: string, entry: PastQuery, connections: SavedConnection[]): Command[][] {
  const command = (name: string, title: string, run: () => unknown): Command => ({
    id: `database.history.${name}`,
    title,
    ownKeys: true,
    run,
  });
  const forget = (): unknown => call("db.forget", { workspace, entry: entry.id });
  return [
    [
      command("open", "Open in a Query Tab", () => openEntry(entry, connections, false)),
      ...(canRun(entry, connections) ? [command("run", "Run Again", () => openEntry(entry, connections, true))] : []),
      command("copy", "Copy SQL", () => navigator.clipboard.writeText(entry.sql)),
    ],
    [command("forget", "Remove from History", forget)],
  ];
}
