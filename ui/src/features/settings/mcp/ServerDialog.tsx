import { ChevronRight } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useState } from "react";
import type { McpServer } from "../../../api";
import { Button } from "../../../kit/Button";
import { Segmented } from "../../../kit/Segmented";
import { Field, type FieldProps, FormDialog } from "../FormDialog";
import models from "../models/Models.module.css";
import { ProgramFields } from "../ProgramFields";
import { Row } from "../rows";
import { type Form, formOf, readForm, readSnippet } from "./form";
import { saveServer, useMcp } from "./store";

const KINDS = [
  { value: "command", label: "A command" },
  { value: "url", label: "An address" },
] as const;

export function ServerDialog({ server, onClose }: { server: McpServer | null; onClose(): void }): ReactNode {
  const saved = server?.settings ?? {};
  const [form, setForm] = useState(() => formOf(server?.name ?? "", saved));
  const [taken] = useState(() => (server ? [] : ownNames()));
  const [checked, setChecked] = useState(false);
  const [expanded, setExpanded] = useState(Boolean(form.clientId || form.scopes || form.timeout || form.startTimeout));
  const { change, complaints } = readForm(form, saved, taken);
  const shown = checked ? complaints : {};
  const keepsToken = server?.has_token && form.token !== "";

  const edit = (part: Partial<Form>): void => setForm((before) => ({ ...before, ...part }));
  const bind = (field: Exclude<keyof Form, "token">): Pick<FieldProps, "value" | "complaint" | "onChange"> => ({
    value: form[field],
    complaint: shown[field],
    onChange: (value) => edit({ [field]: value }),
  });

  function paste(event: ClipboardEvent): void {
    const pasted = server ? null : readSnippet(event.clipboardData.getData("text"));
    if (!pasted) return;
    event.preventDefault();
    setForm({ ...pasted, name: pasted.name || form.name });
  }

  function showComplaints(): void {
    setChecked(true);
    if (complaints.timeout || complaints.startTimeout) setExpanded(true);
  }

  return (
    <FormDialog
      title={server ? `Edit ${server.name}` : "Add an MCP server"}
      description={server ? "Saving connects to it again." : "Fill this in, or paste the JSON from its instructions."}
      valid={Object.keys(complaints).length === 0}
      onRefused={showComplaints}
      onSave={() => saveServer(change)}
      onPaste={paste}
      onClose={onClose}
    >
      {!server && <Field {...bind("name")} first label="Name" help="The names of its tools begin with it." />}
      <Row label="Reached by" help="" selfNamed>
        {() => <Segmented label="Reached by" value={form.kind} options={KINDS} onChange={(kind) => edit({ kind })} />}
      </Row>
      {form.kind === "command" ? (
        <ProgramFields
          text={form}
          complaints={shown}
          example="npx -y @example/server"
          first={server !== null}
          onEdit={edit}
        />
      ) : (
        <>
          <Field
            {...bind("url")}
            kind="code"
            first={server !== null}
            label="Address"
            help="If it wants a sign-in, its row offers one."
            placeholder="https://example.com/mcp"
          />
          <Field
            kind="secret"
            label="Bearer token"
            help={keepsToken ? "One is stored." : "Kept in the system keychain, if there is one."}
            placeholder={keepsToken ? "Type to replace it" : server?.has_token ? "Saving removes it" : "Optional"}
            value={form.token ?? ""}
            onChange={(token) => edit({ token: token.trim() || null })}
          >
            {keepsToken && <Button onClick={() => edit({ token: "" })}>Remove token</Button>}
          </Field>
          <Field
            {...bind("headers")}
            kind="lines"
            label="Headers"
            help={`One on each line. \${NAME} takes a value from your environment, and keeps a secret out of config.toml.`}
            placeholder={`X-Api-Key: \${MY_KEY}`}
          />
        </>
      )}
      <button type="button" className={models.more} aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
        <ChevronRight className={models.chevron} size={14} aria-hidden />
        More options
      </button>
      {expanded && form.kind === "url" && (
        <>
          <Field {...bind("clientId")} label="OAuth client ID" help="For a server that does not register clients." />
          <Field {...bind("clientSecret")} kind="secret" label="OAuth client secret" help="Saved in config.toml." />
          <Field {...bind("scopes")} label="OAuth scopes" help="Left empty, those that the server asks for." />
        </>
      )}
      {expanded && (
        <>
          <Field {...bind("timeout")} label="Seconds for a call" help="" placeholder="120" />
          <Field {...bind("startTimeout")} label="Seconds to start" help="" placeholder="60" />
        </>
      )}
    </FormDialog>
  );
}

/** One of the workspace's may be named again, and then gives way. */
function ownNames(): string[] {
  const servers = useMcp.getState().listing?.servers ?? [];
  return servers.filter((server) => !server.in_workspace).map(({ name }) => name);
}
