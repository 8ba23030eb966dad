import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./Button";
import styles from "./InstallCommand.module.css";
import { showError } from "./toast";

export function InstallCommand({ command }: { command: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  if (!command) return null;
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(command);
    setCopied(true);
  };
  return (
    <div className={styles.command}>
      <code>{command}</code>
      <IconButton
        icon={copied ? Check : Copy}
        size={13}
        label={copied ? "Copied" : "Copy the install command"}
        onClick={() => copy().catch(showError)}
        onBlur={() => setCopied(false)}
      />
    </div>
  );
}
