import { Pencil, Plus, ScrollText } from "lucide-react";
import { type ReactNode, useEffect, useId, useState } from "react";
import type { LanguageServer, WorkspaceInfo } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { Button, IconButton } from "../../../kit/Button";
import { Switch, TextInput } from "../../../kit/fields";
import { InstallCommand } from "../../../kit/InstallCommand";
import { useWindowEvent } from "../../../kit/notices";
import { Sentence } from "../../../kit/Sentence";
import { EmptyState, ErrorState, Loading } from "../../../kit/states";
import { showError } from "../../../kit/toast";
import { LogDialog } from "./LogDialog";
import { MapStatusRow } from "./MapStatusRow";
import { ServerDialog } from "./ServerDialog";
import styles from "./Servers.module.css";
import { Steps, trustFolder } from "./Steps";
import { controlServer, useServers } from "./store";
import { explain, STATES } from "./words";

type Opened = { log: LanguageServer } | { edit: LanguageServer | null };

export function ServersPage({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  const { list, error, reload } = useServers();
  const [filter, setFilter] = useState("");
  const [opened, setOpened] = useState<Opened | null>(null);
  // Nothing tells of a program that was installed meanwhile.
  useEffect(reload, [reload]);
  useWindowEvent("focus", reload);

  const word = filter.trim().toLowerCase();
  const fitting = list?.filter((one) =>
    [one.id, one.label, one.command, ...one.patterns].join(" ").toLowerCase().includes(word),
  );
  const section = (title: string, installed: boolean): ReactNode => {
    const servers = fitting?.filter((server) => server.installed === installed) ?? [];
    if (servers.length === 0) return null;
    return (
      <Section title={title}>
        <ul className={styles.list}>
          {servers.map((server) => (
            <ServerRow key={server.id} server={server} onOpen={setOpened} />
          ))}
        </ul>
      </Section>
    );
  };

  return (
    <>
      {!workspace.trusted && (
        <div className={styles.warning}>
          <p>A language server can run a project's own code, so none starts until you trust this folder.</p>
          <Button onClick={() => trustFolder().catch(showError)}>Trust this folder</Button>
        </div>
      )}
      <Section title="Code map">
        <MapStatusRow workspace={workspace.path} />
      </Section>
      <div className={styles.tools}>
        <TextInput
          aria-label="Filter the servers"
          placeholder="Filter by language or file"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <Button icon={Plus} onClick={() => setOpened({ edit: null })}>
          Add a server
        </Button>
      </div>
      {error ? <ErrorState error={error} onRetry={reload} /> : !list && <Loading />}
      {fitting?.length === 0 && <EmptyState title="No server matches">You can add one for any language.</EmptyState>}
      {section("Installed", true)}
      {section("Not installed", false)}
      {opened && "log" in opened && <LogDialog server={opened.log} onClose={() => setOpened(null)} />}
      {opened && "edit" in opened && <ServerDialog server={opened.edit} onClose={() => setOpened(null)} />}
    </>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <h3 id={id} className={styles.title}>
        {title}
      </h3>
      <div className={styles.card}>{children}</div>
    </section>
  );
}

function ServerRow({ server, onOpen }: { server: LanguageServer; onOpen(opened: Opened): void }): ReactNode {
  const { id, label, state, installed, customised, built_in } = server;
  const { word, tone } = STATES[state];
  const hasSteps = installed && state !== "untrusted" && state !== "disabled";
  return (
    <li className={styles.entry} aria-label={label}>
      <div className={styles.words}>
        <p className={styles.name}>
          {label} {state !== "not_installed" && <Badge tone={tone}>{word}</Badge>}{" "}
          {customised && <Badge>{built_in ? "changed" : "yours"}</Badge>}
        </p>
        <p className={styles.help} title={server.program ?? undefined}>
          <code>{server.command}</code> for {server.patterns.join(", ")}
        </p>
        {hasSteps && state !== "idle" && (
          <p className={state === "failed" ? styles.bad : styles.help}>
            <Sentence>{explain(server)}</Sentence>
          </p>
        )}
      </div>
      <div className={styles.buttons}>
        {hasSteps && <Steps server={server} />}
        {installed && (
          <IconButton icon={ScrollText} size={14} label={`Log of ${label}`} onClick={() => onOpen({ log: server })} />
        )}
        <IconButton icon={Pencil} size={14} label={`Edit ${label}`} onClick={() => onOpen({ edit: server })} />
        <Switch
          aria-label={`Enable ${label}`}
          checked={state !== "disabled"}
          onChange={(enabled) => controlServer(id, enabled ? "enable" : "disable").catch(showError)}
        />
      </div>
      {!installed && <InstallCommand command={server.install} />}
    </li>
  );
}
