import { Bot, Cable, CircleAlert, type LucideIcon } from "lucide-react";
import type { Agent } from "../../../api";
import type { SessionSetup } from "./useSetup";

export interface AgentOption {
  value: string;
  label: string;
  icon: LucideIcon;
  explanation: string;
  disabled: boolean;
  /** It cannot take over this session's conversation. */
  needsNewSession: boolean;
}

/** Belay's agents, then the external ones that are installed or were set up. `begun` says that the session has rounds. */
export function agentOptions(setup: SessionSetup, agents: Agent[], begun: boolean): AgentOption[] {
  function option(value: string, label: string, icon: LucideIcon, words: string, fault?: string): AgentOption {
    const needsNewSession = begun && value !== setup.agent && (!setup.native || setup.externalOf(value) !== null);
    const explanation = fault ?? (needsNewSession ? `In a new session. ${words}` : words);
    return { value, label, icon: fault ? CircleAlert : icon, explanation, disabled: Boolean(fault), needsNewSession };
  }
  const externals = (setup.externals.value ?? []).filter(
    ({ name, installed, configured }) => setup.externalOf(name) && (installed || configured || name === setup.agent),
  );
  return [
    ...agents.map(({ name, definition, error }) =>
      option(name, name, Bot, definition?.description ?? "", error?.message),
    ),
    ...externals.map(({ name, title, installed, settings }) => {
      const fault = installed ? undefined : `\`${settings.command}\` is not installed`;
      return option(name, title, Cable, "Brings its own model and tools, and runs outside the sandbox", fault);
    }),
  ];
}
