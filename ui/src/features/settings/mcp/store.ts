import { create } from "zustand";
import {
  call,
  type McpServer,
  type McpServers,
  openLink,
  type SaveMcp,
  toWireError,
  type WireError,
} from "../../../api";
import { coalesce } from "../../../kit/coalesce";

/** As long as Belay waits for the browser. */
const SIGN_IN_MS = 5 * 60_000;

export type McpDialog = { kind: "edit"; server: McpServer | null } | { kind: "log" | "remove"; server: McpServer };

interface McpState {
  workspace: string | null;
  listing: McpServers | null;
  failure: WireError | null;
  dialog: McpDialog | null;
  /** The sign-in that waits for the browser, and the server's error when it began. A refusal changes that. */
  signingIn: { name: string; url: string; error?: string } | null;
}

const NOTHING: McpState = { workspace: null, listing: null, failure: null, dialog: null, signingIn: null };

export const useMcp = create<McpState>(() => NOTHING);

export const reloadMcp: () => void = coalesce(async () => {
  const { workspace } = useMcp.getState();
  if (workspace === null) return;
  const news = await call("mcp.list", { workspace }).then(
    (listing) => ({ listing, failure: null }),
    (thrown) => ({ failure: toWireError(thrown) }),
  );
  if (useMcp.getState().workspace === workspace) useMcp.setState(news);
  const { signingIn } = useMcp.getState();
  if (!signingIn) return;
  const server = serverNamed(signingIn.name);
  const waits = server?.state === "needs_sign_in" && server.error?.message === signingIn.error;
  if (!waits) useMcp.setState({ signingIn: null });
});

function serverNamed(name: string): McpServer | undefined {
  return useMcp.getState().listing?.servers.find((server) => server.name === name);
}

export function followWorkspace(workspace: string | null): void {
  useMcp.setState({ ...NOTHING, workspace });
  reloadMcp();
}

export function showMcpDialog(dialog: McpDialog | null): void {
  useMcp.setState({ dialog });
}

async function act(work: (workspace: string) => Promise<unknown>): Promise<void> {
  const { workspace } = useMcp.getState();
  if (workspace !== null) await work(workspace).finally(reloadMcp);
}

export const saveServer = (change: SaveMcp): Promise<void> => act(() => call("mcp.save", change));
/** With no name, all of them. */
export const refresh = (name?: string): Promise<void> => act((workspace) => call("mcp.refresh", { workspace, name }));
export const signOut = (name: string): Promise<void> => act((workspace) => call("mcp.sign_out", { workspace, name }));

export function signIn(name: string): Promise<void> {
  return act(async (workspace) => {
    const { url } = await call("mcp.sign_in", { workspace, name });
    const signingIn = { name, url, error: serverNamed(name)?.error?.message };
    useMcp.setState({ signingIn });
    setTimeout(() => useMcp.getState().signingIn === signingIn && useMcp.setState({ signingIn: null }), SIGN_IN_MS);
    await openLink(url);
  });
}

/** Only a program that has been started prints anything. */
export function hasLog({ state, settings }: McpServer): boolean {
  return settings.command !== undefined && state !== "off" && state !== "untrusted";
}
