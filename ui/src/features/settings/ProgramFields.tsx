import type { ReactNode } from "react";
import { Field } from "./FormDialog";
import type { ProgramText } from "./program";

interface ProgramFieldsProps {
  text: ProgramText;
  complaints: Partial<ProgramText>;
  example: string;
  first: boolean;
  onEdit(change: Partial<ProgramText>): void;
}

export function ProgramFields({ text, complaints, example, first, onEdit }: ProgramFieldsProps): ReactNode {
  return (
    <>
      <Field
        kind="code"
        label="Command"
        help="It runs in the workspace, with no shell and outside the sandbox."
        placeholder={example}
        first={first}
        value={text.line}
        complaint={complaints.line}
        onChange={(line) => onEdit({ line })}
      />
      <Field
        kind="lines"
        label="Variables"
        help={`One on each line. \${NAME} takes a value from your environment, and keeps a secret out of config.toml.`}
        placeholder={`API_KEY=\${MY_KEY}`}
        value={text.variables}
        complaint={complaints.variables}
        onChange={(variables) => onEdit({ variables })}
      />
    </>
  );
}
