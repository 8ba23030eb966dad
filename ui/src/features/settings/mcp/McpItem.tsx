import { Blocks } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { McpServer, McpServers, WorkspaceInfo } from "../../../api";
import { type Command, useCommands } from "../../../kit/commands";
import { useNotices } from "../../../kit/notices";
import { onDemand } from "../../../kit/onDemand";
import { Tooltip } from "../../../kit/Tooltip";
import styles from "./Mcp.module.css";
import { followWorkspace, hasLog, refresh, reloadMcp, showMcpDialog, signIn, signOut, useMcp } from "./store";

const Dialogs = onDemand(async () => (await import("./Dialogs")).Dialogs, null);

interface McpItemProps {
  workspace: WorkspaceInfo;
  className?: string;
  onOpenSettings(): void;
}

/** Follows the workspace's MCP servers, and has a word in the status bar only while one of them needs the user. */
export function McpItem({ workspace: { path, trusted }, className, onOpenSettings }: McpItemProps): ReactNode {
  const listing = useMcp((state) => state.listing);
  const dialog = useMcp((state) => state.dialog);
  useEffect(() => {
    followWorkspace(path);
    return () => followWorkspace(null);
  }, [path]);
  useEffect(reloadMcp, [trusted]);
  useNotices((notice) => {
    if (notice.type === "lagged" || notice.type === "settings_changed") reloadMcp();
    if (notice.type === "mcp_changed" && notice.workspace === path) reloadMcp();
    if (notice.type !== "files_changed" || notice.workspace !== path) return;
    if (notice.paths.length === 0 || notice.paths.includes(".mcp.json")) reloadMcp();
  });

  const onPage = (run: () => unknown) => (): unknown => {
    onOpenSettings();
    return run();
  };
  const servers = listing?.servers ?? [];
  const commands: Command[] = [
    { id: "mcp.add", title: "MCP: Add a Server…", run: () => showMcpDialog({ kind: "edit", server: null }) },
    ...(servers.length > 0 ? [{ id: "mcp.refresh", title: "MCP: Refresh the Servers", run: () => refresh() }] : []),
    ...servers.flatMap(commandsOf),
  ];
  useCommands([
    { id: "settings.mcp", title: "MCP: Show the Servers", run: onOpenSettings },
    ...commands.map((command) => ({ ...command, run: onPage(command.run) })),
  ]);

  const trouble = listing && troubleWith(listing);
  return (
    <>
      {trouble && (
        <Tooltip label={trouble.detail} side="top">
          <button type="button" className={className} onClick={() => onOpenSettings()}>
            <Blocks size={12} color={trouble.colour} aria-hidden />
            <span className={styles.trouble}>{trouble.text}</span>
          </button>
        </Tooltip>
      )}
      {dialog && <Dialogs workspace={path} dialog={dialog} />}
    </>
  );
}

function commandsOf(server: McpServer): Command[] {
  const { name, state, signed_in } = server;
  const command = (id: string, title: string, run: () => unknown): Command[] => [
    { id: `mcp.${id}.${encodeURIComponent(name)}`, title: `MCP: ${title} ${name}`, run },
  ];
  if (state === "needs_sign_in") return command("signIn", "Sign In to", () => signIn(name));
  if (signed_in) return command("signOut", "Sign Out of", () => signOut(name));
  return hasLog(server) ? command("log", "Show the Log of", () => showMcpDialog({ kind: "log", server })) : [];
}

function troubleWith({ servers, error }: McpServers): { text: string; detail: string; colour: string } | null {
  const troubled = servers.filter(({ state }) => state === "failed" || state === "needs_sign_in");
  const [first] = troubled;
  if (!first) return error && { text: "MCP: .mcp.json has an error", detail: error.message, colour: "var(--removed)" };
  const words = ({ name, state }: McpServer): string => `${name} ${state === "failed" ? "failed" : "needs a sign-in"}`;
  return {
    text: `MCP: ${troubled.length > 1 ? `${troubled.length} servers need you` : words(first)}`,
    detail: `${troubled.map(words).join(", ")}. The agent works on without ${troubled.length > 1 ? "their" : "its"} tools.`,
    colour: troubled.some(({ state }) => state === "failed") ? "var(--removed)" : "var(--accent)",
  };
}
