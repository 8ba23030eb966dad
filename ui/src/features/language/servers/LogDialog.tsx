import type { ReactNode } from "react";
import type { LanguageServer } from "../../../api";
import { LogDialog as Log } from "../../../kit/LogDialog";
import { useAnswer } from "../../../kit/useAnswer";
import { useServers } from "./store";

export function LogDialog({ server, onClose }: { server: LanguageServer; onClose(): void }): ReactNode {
  const workspace = useServers((servers) => servers.workspace);
  const log = useAnswer("servers.log", { workspace, id: server.id });
  return <Log name={server.label} command={server.command} log={log} onClose={onClose} />;
}
