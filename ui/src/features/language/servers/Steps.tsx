import type { ReactNode } from "react";
import type { LanguageServer, ServerAction, ServerState } from "../../../api";
import { Button } from "../../../kit/Button";
import { showError, showToast } from "../../../kit/toast";
import { host } from "../host";
import { controlServer, useServers } from "./store";

export interface Step {
  label: string;
  run(): Promise<unknown>;
}

const ACTIONS: Partial<Record<ServerState, [string, ServerAction][]>> = {
  running: [
    ["Restart", "restart"],
    ["Stop", "stop"],
  ],
  starting: [["Stop", "stop"]],
  failed: [["Restart", "restart"]],
  idle: [["Start", "start"]],
  stopped: [["Start", "start"]],
  disabled: [["Enable", "enable"]],
};

export async function trustFolder(): Promise<void> {
  await host.current?.onTrust(true);
}

async function lookAgain({ id, label }: LanguageServer): Promise<void> {
  await controlServer(id, "start").catch(() => {
    showToast({ message: `The server for ${label} did not start.`, detail: "Check that its program is on your PATH." });
  });
  useServers.getState().reload();
}

/** What can be done with a server in its present state, the likeliest first. */
export function stepsOf(server: LanguageServer): Step[] {
  if (server.state === "untrusted") return [{ label: "Trust this folder", run: trustFolder }];
  if (server.state === "not_installed") return [{ label: "Check again", run: () => lookAgain(server) }];
  return (ACTIONS[server.state] ?? []).map(([label, action]) => ({
    label,
    run: () => controlServer(server.id, action),
  }));
}

export function Steps({ server, urge }: { server: LanguageServer; urge?: boolean }): ReactNode {
  const waits = urge && server.state !== "running" && server.state !== "starting";
  return stepsOf(server).map(({ label, run }, index) => (
    // Keyed by place, so that the focus stays when Start turns into Restart.
    <Button key={index} variant={waits ? "primary" : "secondary"} onClick={() => run().catch(showError)}>
      {label}
    </Button>
  ));
}
