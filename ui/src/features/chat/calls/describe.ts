import {
  FilePlus,
  FileText,
  FolderOpen,
  History,
  type LucideIcon,
  Pencil,
  Search,
  Terminal,
  Trash2,
  Wrench,
} from "lucide-react";
import type { Call } from "../transcript/transcript";

export type Arguments = Record<string, unknown>;

export interface Description {
  icon: LucideIcon;
  verb: string;
  /** The path, pattern or command. */
  subject: string;
  /** Where it searched or ran, when that is not the whole workspace. */
  place: string;
  /** What a click on the subject opens. */
  file: { path: string; line?: number } | null;
  /** Null when the model did not write a JSON object. */
  parsed: Arguments | null;
}

/** Before it runs or when it did not work, while it runs, and afterwards. */
type Verbs = [string, string, string];

interface Wording {
  icon: LucideIcon;
  verbs: Verbs;
  subject: string;
  /** Stands in for a subject that the arguments lack. */
  unnamed?: string;
  place?: string;
  opens?: boolean;
  line?: number;
}

const HISTORY_VERBS = new Map<string, Verbs>([
  ["rewind", ["Rewind", "Rewinding", "Rewound"]],
  ["redo", ["Redo", "Redoing", "Redid"]],
]);

export function describeCall(entry: Call, workspace: string): Description {
  const parsed = parseArguments(entry.call.arguments);
  const { icon, verbs, subject, unnamed, place = "", opens, line } = word(entry, parsed ?? {}, workspace);
  const verb = verbs[hasRun(entry) ? 2 : entry.phase === "running" && !entry.approval ? 1 : 0];
  return {
    icon,
    verb: subject || !unnamed ? verb : `${verb} ${unnamed}`,
    subject,
    place: place === "." ? "" : place,
    file: opens && subject && entry.end?.outcome === "done" ? { path: subject, line } : null,
    parsed,
  };
}

export function hasFailed({ end }: Call): boolean {
  if (!end || end.outcome === "denied" || end.outcome === "interrupted") return false;
  return end.outcome === "failed" || (end.detail.exit_code ?? 0) !== 0;
}

/** A command has run even when it failed or was stopped. Another tool that fails has done nothing. */
export function hasRun({ end, phase, call, startedAt }: Call): boolean {
  const startedCommand = call.name === "run_shell" && startedAt !== null;
  if (!end) return phase === "dropped" && startedCommand;
  if (end.outcome === "interrupted" && startedCommand) return true;
  return end.outcome === "done" || end.detail.exit_code !== undefined || end.detail.output !== undefined;
}

function parseArguments(text: string): Arguments | null {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Arguments) : null;
  } catch {
    return null;
  }
}

function word({ call, end }: Call, parsed: Arguments, workspace: string): Wording {
  const text = (name: string): string => (typeof parsed[name] === "string" ? parsed[name] : "");
  const path = (name: string): string => relativeTo(workspace, text(name));
  switch (call.name) {
    case "read_file": {
      const line = typeof parsed.offset === "number" && parsed.offset > 0 ? parsed.offset : undefined;
      const verbs: Verbs = ["Read", "Reading", "Read"];
      return { icon: FileText, verbs, subject: path("path"), unnamed: "a file", opens: true, line };
    }
    case "edit_file": {
      const edit = end?.detail.edit;
      const file = { subject: edit?.path ?? path("file_path"), unnamed: "a file", opens: true };
      if (edit?.status === "added") return { icon: FilePlus, verbs: ["Create", "Creating", "Created"], ...file };
      return { icon: Pencil, verbs: ["Edit", "Editing", "Edited"], ...file, line: firstChangedLine(edit?.patch ?? "") };
    }
    case "delete_file":
      return { icon: Trash2, verbs: ["Delete", "Deleting", "Deleted"], subject: path("path"), unnamed: "a file" };
    case "list_dir": {
      const subject = path("path") === "." ? "" : path("path");
      return { icon: FolderOpen, verbs: ["List", "Listing", "Listed"], subject, unnamed: "the workspace" };
    }
    case "code_search": {
      const verbs: Verbs = ["Search", "Searching", "Searched"];
      return { icon: Search, verbs, subject: text("pattern"), unnamed: "the code", place: path("path") };
    }
    case "run_shell": {
      const verbs: Verbs = ["Run", "Running", "Ran"];
      return { icon: Terminal, verbs, subject: text("command"), unnamed: "a command", place: path("cwd") };
    }
    case "manage_file_history": {
      const verbs = HISTORY_VERBS.get(text("action"));
      if (!verbs) return { icon: History, verbs: ["List", "Listing", "Listed"], subject: "", unnamed: "its changes" };
      const step = typeof parsed.step === "number" ? `step ${parsed.step}` : "";
      return { icon: History, verbs, subject: step, unnamed: "its changes" };
    }
    default:
      return { icon: Wrench, verbs: ["Call", "Calling", "Called"], subject: call.name, unnamed: "a tool" };
  }
}

function relativeTo(workspace: string, path: string): string {
  if (path === workspace) return ".";
  const inside = path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
  return inside.replace(/^(\.\/)+(?=.)/, "").replace(/^\.\/$/, ".");
}

function firstChangedLine(patch: string): number | undefined {
  const [header = "", ...lines] = patch.split("\n");
  const start = /^@@ -\S+ \+(\d+)/.exec(header)?.[1];
  if (start === undefined) return undefined;
  const context = lines.findIndex((line) => !line.startsWith(" "));
  return Math.max(1, Number(start) + Math.max(0, context));
}
