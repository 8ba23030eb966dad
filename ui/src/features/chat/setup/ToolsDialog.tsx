import { type ReactNode, useState } from "react";
import { type Gate, type Permission, type ToolStatus, toWireError, type WireError } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { Dialog } from "../../../kit/Dialog";
import { TextInput } from "../../../kit/fields";
import { useNotices } from "../../../kit/notices";
import { Segmented } from "../../../kit/Segmented";
import { Sentence } from "../../../kit/Sentence";
import { EmptyState, ErrorState, Loading } from "../../../kit/states";
import { useAnswer } from "../../../kit/useAnswer";
import { Problem } from "../Problem";
import { MODES } from "./modes";
import styles from "./ToolsDialog.module.css";
import type { SessionSetup } from "./useSetup";

const POLICIES = [
  { value: "settings", label: "By Settings" },
  { value: "allow", label: "Allow" },
  { value: "ask", label: "Ask" },
  { value: "deny", label: "Deny" },
] as const;

const GATES: Record<Gate, string> = {
  capability: "Capability",
  definition: "Definition",
  runtime: "Runtime",
  mode: "Mode",
};

const GROUPS: [string, (tool: ToolStatus) => boolean][] = [
  ["Sent at first", (tool) => tool.gate === null && !tool.on_demand],
  ["Loaded on demand", (tool) => tool.gate === null && tool.on_demand],
  ["Stopped", (tool) => tool.gate !== null],
];

export interface ToolsDialogProps {
  workspace: string;
  session: string | null;
  setup: SessionSetup;
  onClose(): void;
}

export function ToolsDialog({ workspace, session, setup, onClose }: ToolsDialogProps): ReactNode {
  const { agent, mode } = setup;
  const tools = useAnswer("agents.tools", { workspace, session: session ?? undefined, agent, mode });
  const [filter, setFilter] = useState("");
  const [failure, setFailure] = useState<WireError | null>(null);
  useNotices((notice) => {
    const configured = notice.type === "event" && notice.event.type === "configured";
    if (configured || notice.type === "terminals_changed" || notice.type === "settings_changed") tools.reload();
  });

  function setPolicy(tool: string, policy: Permission | undefined): void {
    setFailure(null);
    setup.configure({ tool, policy }).catch((thrown) => setFailure(toWireError(thrown)));
  }

  const wanted = filter.trim().toLowerCase();
  const shown = tools.value?.filter((tool) => `${tool.name} ${tool.description}`.toLowerCase().includes(wanted));
  return (
    <Dialog
      open
      wide
      onClose={onClose}
      title="Tools of this session"
      description={`What ${agent} has in ${MODES[mode].label} mode. A policy holds for this session alone, from its next round on.`}
    >
      <div className={styles.frame}>
        <TextInput
          data-autofocus
          aria-label="Filter the tools"
          placeholder="Filter"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        {failure && (
          <div role="alert">
            <Problem error={failure} />
          </div>
        )}
        <div className={styles.groups}>
          {tools.error ? (
            <ErrorState error={tools.error} onRetry={tools.reload} />
          ) : !shown ? (
            <Loading />
          ) : shown.length === 0 ? (
            <EmptyState title="No tool matches">Try another word.</EmptyState>
          ) : (
            GROUPS.map(([heading, belongs]) => (
              <Group key={heading} heading={heading} tools={shown.filter(belongs)} onPolicy={setPolicy} />
            ))
          )}
        </div>
      </div>
    </Dialog>
  );
}

interface GroupProps {
  heading: string;
  tools: ToolStatus[];
  onPolicy(tool: string, policy: Permission | undefined): void;
}

function Group({ heading, tools, onPolicy }: GroupProps): ReactNode {
  if (tools.length === 0) return null;
  return (
    <>
      <h3 className={styles.heading}>
        {heading} · {tools.length}
      </h3>
      <ul className={styles.tools} aria-label={heading}>
        {tools.map(({ name, description, gate, reason, policy }) => (
          <li key={name} className={styles.tool} aria-label={name}>
            <code>{name}</code>
            <div className={styles.words}>
              {gate && (
                <p className={styles.reason}>
                  <Badge tone="accent">{GATES[gate]} gate</Badge> <Sentence>{reason ?? ""}</Sentence>
                </p>
              )}
              <p>
                <Sentence>{description}</Sentence>
              </p>
            </div>
            <Segmented
              label={`Policy for ${name}`}
              value={policy ?? "settings"}
              options={POLICIES}
              onChange={(next) => onPolicy(name, next === "settings" ? undefined : next)}
            />
          </li>
        ))}
      </ul>
    </>
  );
}
