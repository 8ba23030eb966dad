import type { McpSettings, SaveMcp } from "../../../api";
import { type Pairs, type ProgramText, readPairs, readProgram, textOf, writePairs } from "../program";

export interface Form extends ProgramText {
  name: string;
  kind: "command" | "url";
  url: string;
  headers: string;
  /** Null leaves the stored one alone, and empty removes it. */
  token: string | null;
  clientId: string;
  clientSecret: string;
  scopes: string;
  timeout: string;
  startTimeout: string;
}

export type Complaints = Partial<Record<keyof Form, string>>;

export function formOf(name: string, settings: McpSettings): Form {
  return {
    name,
    kind: settings.url === undefined ? "command" : "url",
    ...textOf(settings),
    url: settings.url ?? "",
    headers: writePairs(settings.headers, ": "),
    token: null,
    clientId: settings.client_id ?? "",
    clientSecret: settings.client_secret ?? "",
    scopes: settings.scopes?.join(" ") ?? "",
    timeout: String(settings.timeout ?? ""),
    startTimeout: String(settings.start_timeout ?? ""),
  };
}

export function readForm(form: Form, saved: McpSettings, taken: string[]): { change: SaveMcp; complaints: Complaints } {
  const name = form.name.trim();
  const complaints: Complaints = {};
  if (!/^[\w.-]{1,64}$/.test(name)) complaints.name = "Use up to 64 letters, digits, dashes, underscores and dots.";
  else if (taken.includes(name)) complaints.name = "Another server has this name.";

  function seconds(field: "timeout" | "startTimeout"): number | undefined {
    const text = form[field].trim();
    if (!/^([1-9]\d{0,5})?$/.test(text)) complaints[field] = "Enter a whole number of seconds, or nothing.";
    return Number(text) || undefined;
  }
  const shared = { timeout: seconds("timeout"), start_timeout: seconds("startTimeout"), enabled: saved.enabled };

  if (form.kind === "command") {
    const typed = readProgram(form, saved);
    const change = { name, settings: { ...typed.program, cwd: saved.cwd, ...shared } };
    return { change, complaints: { ...complaints, ...typed.complaints } };
  }
  const url = form.url.trim();
  const headers = readPairs(form.headers, ":");
  if (!/^(https?:\/\/|\$\{)\S+$/i.test(url)) complaints.url = "Enter an address that begins with https:// or http://.";
  if (!headers) complaints.headers = "Write each line as Name: value.";
  const settings = {
    url,
    headers: headers ?? {},
    client_id: form.clientId.trim() || undefined,
    client_secret: form.clientSecret.trim() || undefined,
    scopes: form.scopes.split(/[\s,]+/).filter(Boolean),
    ...shared,
  };
  return { change: { name, settings, token: form.token?.trim() }, complaints };
}

type Json = Record<string, unknown>;

const isObject = (value: unknown): value is Json => typeof value === "object" && value !== null;
const textIn = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const pairsIn = (value: unknown): Pairs =>
  Object.fromEntries(Object.entries(isObject(value) ? value : {}).map(([name, text]) => [name, String(text)]));

function findServer(name: string, value: unknown): Form | null {
  if (!isObject(value)) return null;
  const [url, command] = [textIn(value.url), textIn(value.command)];
  if (url === undefined && command === undefined) {
    return Object.entries(value).reduce<Form | null>((found, entry) => found ?? findServer(...entry), null);
  }
  const args = Array.isArray(value.args) ? value.args.map(String) : [];
  return formOf(name, { url, command, args, env: pairsIn(value.env), headers: pairsIn(value.headers) });
}

/** The first server in the JSON that servers' instructions give, whole or as one entry of it. */
export function readSnippet(text: string): Form | null {
  const json = text.trim().replace(/,$/, "");
  try {
    return findServer("", JSON.parse(json.startsWith("{") ? json : `{${json}}`));
  } catch {
    return null;
  }
}
