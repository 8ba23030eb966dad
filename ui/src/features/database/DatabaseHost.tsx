import { type ReactNode, useLayoutEffect, useState } from "react";
import { useCommands } from "../../kit/commands";
import { useNotices } from "../../kit/notices";
import { onDemand } from "../../kit/onDemand";
import {
  addConnection,
  chooseDatabaseFile,
  closeDialog,
  newQuery,
  showDialog,
  useConnectionDialog,
} from "./connections/actions";
import { followConnections, resetConnections } from "./connections/store";
import { useExportRequest } from "./export/request";
import { showSidebar } from "./sidebarState";
import { type DatabaseShell, shell } from "./tabs";

const Dialogs = onDemand(async () => (await import("./parts")).Dialogs, null);
const TabKeeper = onDemand(async () => (await import("./parts")).TabKeeper, null);

/** All of the panel that is there before it is used: its commands, and the way to its tabs and dialogs. */
export function DatabaseHost({ workspace, ...around }: DatabaseShell & { workspace: string }): ReactNode {
  const asking = useConnectionDialog(({ dialog }) => dialog !== null);
  const exporting = useExportRequest(({ request }) => request !== null);
  const [hadTabs, setHadTabs] = useState(false);
  if (!hadTabs && around.tabs.length > 0) setHadTabs(true);

  useLayoutEffect(() => {
    shell.current = around;
  });
  useLayoutEffect(() => {
    resetConnections(workspace);
    return () => {
      resetConnections("");
      closeDialog();
      useExportRequest.setState({ request: null });
    };
  }, [workspace]);
  useNotices(({ type }) => {
    if (type === "connections_changed" || type === "lagged") followConnections();
  });

  useCommands([
    { id: "view.database", title: "Show Database", run: () => showSidebar("connections") },
    { id: "database.add", title: "Add Database Connection…", run: addConnection },
    { id: "database.scan", title: "Database: Scan Folder…", run: () => showDialog({ kind: "scan" }) },
    { id: "database.open", title: "Database: Open File…", run: chooseDatabaseFile },
    { id: "database.path", title: "Database: Enter Path…", run: () => showDialog({ kind: "path" }) },
    { id: "database.query", title: "Database: New Query", run: newQuery },
    { id: "database.history", title: "Database: Show Query History", run: () => showSidebar("history") },
    { id: "database.filter", title: "Database: Find a Table", run: () => showSidebar("filter") },
  ]);

  return (
    <>
      {(asking || exporting) && <Dialogs workspace={workspace} />}
      {hadTabs && <TabKeeper tabs={around.tabs} />}
    </>
  );
}
