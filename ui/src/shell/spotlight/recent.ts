const KEY = "belay.recentCommands";
const MOST = 6;

/** The ids of the commands that were last run from Spotlight, the latest first. */
export function recentCommands(): string[] {
  return localStorage.getItem(KEY)?.split("\n") ?? [];
}

export function rememberCommand(id: string): void {
  localStorage.setItem(KEY, [...new Set([id, ...recentCommands()])].slice(0, MOST).join("\n"));
}
