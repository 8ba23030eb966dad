import { type ReactNode, useState } from "react";
import type { LanguageServer } from "../../../api";
import { Button } from "../../../kit/Button";
import { classes } from "../../../kit/classes";
import { useCommands } from "../../../kit/commands";
import { InstallCommand } from "../../../kit/InstallCommand";
import { Popover } from "../../../kit/Popover";
import { Sentence } from "../../../kit/Sentence";
import { Spinner } from "../../../kit/states";
import { useDocumentInfo } from "../documents/documents";
import { LogDialog } from "./LogDialog";
import styles from "./Servers.module.css";
import { Steps, stepsOf } from "./Steps";
import { useServers } from "./store";
import { explain, summarise } from "./words";

interface ServerItemProps {
  className?: string;
  path: string | null;
  onOpenSettings(): void;
}

/** The status bar's word on the active file's server, which opens to the next step. */
export function ServerItem({ path, ...props }: ServerItemProps): ReactNode {
  const info = useDocumentInfo((byPath) => (path === null ? undefined : byPath[path]));
  const server = useServers(({ list }) => list?.find(({ id }) => id === info?.server));
  if (!info || !server) return null;
  // With several roots, this file's own process may be in another state than the rest.
  return (
    <Item
      key={server.id}
      server={{ ...server, state: info.state ?? server.state }}
      usesMap={info.uses_map}
      {...props}
    />
  );
}

function Item(props: Omit<ServerItemProps, "path"> & { server: LanguageServer; usesMap: boolean }): ReactNode {
  const { server, usesMap, className, onOpenSettings } = props;
  const [shown, setShown] = useState<"details" | "log" | null>(null);
  const { state, progress } = server;
  const busy = state === "starting" || (state === "running" && progress !== null);

  useCommands([
    { id: "servers.status", title: "Language Server: Show Status", run: () => setShown("details") },
    { id: "servers.log", title: "Language Server: Show Log", run: () => setShown("log") },
    ...stepsOf(server).map(({ label, run }) => ({ id: `servers.${label}`, title: `Language Server: ${label}`, run })),
  ]);

  function openSettings(): void {
    setShown(null);
    onOpenSettings();
  }

  return (
    <>
      <Popover
        label="Language server"
        side="top"
        align="end"
        open={shown === "details"}
        onOpenChange={(open) => setShown(open ? "details" : null)}
        trigger={
          <button type="button" className={classes(className, styles.item)} data-server={state}>
            {busy && <Spinner size={12} />}
            <span>{summarise(server)}</span>
          </button>
        }
      >
        <div className={styles.popover}>
          <div>
            <p className={styles.name}>Language server for {server.label}</p>
            <p className={styles.help}>
              <Sentence>{explain(server)}</Sentence>
              {usesMap && " Meanwhile the code map finds definitions, references and symbols."}
            </p>
          </div>
          {state === "not_installed" && <InstallCommand command={server.install} />}
          <div className={styles.buttons}>
            <Steps server={server} urge />
            {server.installed && state !== "untrusted" && <Button onClick={() => setShown("log")}>Log</Button>}
            <Button variant="ghost" className={styles.last} onClick={openSettings}>
              All servers
            </Button>
          </div>
        </div>
      </Popover>
      {shown === "log" && <LogDialog server={server} onClose={() => setShown(null)} />}
    </>
  );
}
