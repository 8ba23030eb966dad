import { Shield, ShieldAlert, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { WorkspaceInfo } from "../../api";
import { Button } from "../../kit/Button";
import { classes } from "../../kit/classes";
import { useCommands } from "../../kit/commands";
import { Popover } from "../../kit/Popover";
import { AUTONOMIES, AutonomyChoice } from "./AutonomyChoice";
import { SandboxFacts } from "./SandboxFacts";
import styles from "./Security.module.css";
import { summarise, useSandbox } from "./sandbox";
import { saveSettings, useSettings } from "./store";

interface SandboxItemProps {
  workspace: WorkspaceInfo;
  className?: string;
  onOpenSettings(): void;
}

/** The status bar's word on the sandbox, which opens to the details and the autonomy. */
export function SandboxItem({ workspace, className, onOpenSettings }: SandboxItemProps): ReactNode {
  const sandbox = useSandbox(workspace);
  const { settings } = useSettings();
  const [open, setOpen] = useState(false);
  const summary = sandbox.status && summarise(sandbox.status);
  const standing = summary ? (summary.weak ? "weak" : "good") : sandbox.error ? "weak" : "unknown";
  const Icon = { good: ShieldCheck, weak: ShieldAlert, unknown: Shield }[standing];

  useCommands([
    { id: "sandbox.status", title: "Show What the Sandbox Protects", run: () => setOpen(true) },
    ...AUTONOMIES.map(({ value: autonomy, title }) => ({
      id: `autonomy.${autonomy}`,
      title: `Autonomy: ${title}`,
      run: () => saveSettings({ autonomy }),
    })),
  ]);

  function openSettings(): void {
    setOpen(false);
    onOpenSettings();
  }

  return (
    <Popover
      label="Sandbox and autonomy"
      side="top"
      open={open}
      onOpenChange={setOpen}
      trigger={
        <button type="button" className={classes(className, styles.item)} data-standing={standing}>
          <Icon size={12} aria-hidden />
          {summary?.text ?? (sandbox.error ? "Sandbox unknown" : "Sandbox…")}
        </button>
      }
    >
      <div className={styles.popover}>
        <SandboxFacts sandbox={sandbox} />
        {settings && !settings.error && (
          <div>
            <p className={styles.heading}>Autonomy</p>
            <AutonomyChoice value={settings.autonomy} />
          </div>
        )}
        <div className={styles.end}>
          <Button onClick={openSettings}>Rules and sandbox settings</Button>
        </div>
      </div>
    </Popover>
  );
}
