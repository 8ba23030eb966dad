import { type ReactNode, useState } from "react";
import { call, type ExternalAgent } from "../../../api";
import { Field, FormDialog } from "../FormDialog";
import { ProgramFields } from "../ProgramFields";
import { readProgram, textOf } from "../program";

interface AgentDialogProps {
  agent: ExternalAgent | null;
  others: ExternalAgent[];
  onClose(): void;
}

export function AgentDialog({ agent, others, onClose }: AgentDialogProps): ReactNode {
  const saved = agent?.settings ?? {};
  const [form, setForm] = useState({ name: agent?.name ?? "", ...textOf(saved) });
  const [taken] = useState(agent ? [] : others.map((other) => other.name));
  const [checked, setChecked] = useState(false);
  const edit = (part: Partial<typeof form>): void => setForm((before) => ({ ...before, ...part }));

  const name = form.name.trim();
  const { program, complaints } = readProgram(form, saved);
  let badName: string | undefined;
  if (!/^[\w-]+$/.test(name)) badName = "Use letters, digits, dashes and underscores.";
  else if (taken.includes(name)) badName = "Another agent has this name.";

  return (
    <FormDialog
      title={agent ? `Edit ${agent.title}` : "Add an external agent"}
      description="It has to speak the Agent Client Protocol on standard input and output."
      valid={!badName && Object.keys(complaints).length === 0}
      onRefused={() => setChecked(true)}
      onSave={() => call("external.save", { name, settings: program })}
      onClose={onClose}
    >
      {!agent && (
        <Field
          first
          label="Name"
          help="As the agent picker and --agent call it."
          value={form.name}
          complaint={checked ? badName : undefined}
          onChange={(typed) => edit({ name: typed })}
        />
      )}
      <ProgramFields
        text={form}
        complaints={checked ? complaints : {}}
        example="my-agent --acp"
        first={agent !== null}
        onEdit={edit}
      />
    </FormDialog>
  );
}
