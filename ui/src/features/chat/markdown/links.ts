export type LinkTarget = { kind: "web" } | { kind: "file"; path: string; line?: number };

/** Where a link in a reply may lead: the web, mail, or a file of the workspace. Anything else is no link. */
export function linkTarget(href: string, workspace: string): LinkTarget | null {
  if (/^(https?:\/\/|mailto:)/i.test(href)) return { kind: "web" };
  const [, written = "", line] = /^([^:#?]*)(?:(?::|#L)(\d+)[\dL:-]*|#.*)?$/.exec(decode(href)) ?? [];
  const path = written.startsWith(`${workspace}/`) ? written.slice(workspace.length + 1) : written.replace(/^\.\//, "");
  if (path.split("/").some((part) => part === "" || part === "..")) return null;
  return { kind: "file", path, line: line === undefined ? undefined : Number(line) };
}

function decode(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}
