import { useEffect, useMemo, useState } from "react";
import { call, type SandboxStatus, toWireError, type WireError, type WorkspaceInfo } from "../../api";
import { coalesce } from "../../kit/coalesce";
import { useSettings } from "./store";

export interface Sandbox {
  /** Null until the first answer, and after an error. */
  status: SandboxStatus | null;
  error: WireError | null;
  reload(): void;
}

/** What holds commands in. It is asked again whenever the settings are read, or the trust changes. */
export function useSandbox({ path, trusted }: WorkspaceInfo): Sandbox {
  const [state, setState] = useState<Omit<Sandbox, "reload">>({ status: null, error: null });
  const { settings } = useSettings();
  const reload = useMemo(
    () =>
      coalesce(async () => {
        try {
          setState({ status: await call("workspace.sandbox", { workspace: path }), error: null });
        } catch (thrown) {
          setState({ status: null, error: toWireError(thrown) });
        }
      }),
    [path],
  );
  useEffect(reload, [reload, settings, trusted]);
  return { ...state, reload };
}

export interface SandboxSummary {
  /** For the status bar. */
  text: string;
  heading: string;
  /** It protects less than one would assume. */
  weak: boolean;
}

export function summarise({ kind, autonomy }: SandboxStatus): SandboxSummary {
  if (kind === "none") {
    const text = autonomy === "full" ? "No sandbox: full autonomy" : "No sandbox: commands ask first";
    return { text, heading: "Commands run without a sandbox", weak: true };
  }
  const name = { bubblewrap: "bubblewrap", landlock: "Landlock", seatbelt: "Seatbelt" }[kind];
  const weak = kind === "landlock";
  const text = `${weak ? "Partial sandbox: Landlock" : "Sandbox on"}${autonomy === "ask" ? ", asking first" : ""}`;
  return { text, heading: `Commands run in a ${name} sandbox`, weak };
}
