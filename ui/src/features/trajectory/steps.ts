import {
  AppWindow,
  Bot,
  CircleStop,
  FileMinus,
  FilePlus,
  FileText,
  FolderOpen,
  Globe,
  Info,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestionMark,
  MessageSquare,
  MousePointerClick,
  Pencil,
  Search,
  Terminal,
  Undo2,
  User,
  Wrench,
} from "lucide-react";
import type { CallKind, Outcome, Step, StepFile, StepKind } from "../../api";
import { shortPath } from "../../kit/worktrees";

export type Status = Outcome | "running" | "waiting";
export type Tone = "quiet" | "change" | "command" | "error" | "waiting";

export const STATUS_NAMES: Record<Status, string> = {
  done: "Succeeded",
  failed: "Failed",
  denied: "Denied",
  interrupted: "Interrupted",
  running: "Running",
  waiting: "Waiting for you",
};

/** Null for words, which neither succeed nor fail. */
export function statusOf({ outcome, kind, approval }: Step): Status | null {
  if (outcome) return outcome;
  if (kind !== "call" && kind !== "typed") return null;
  return approval?.allowed === null ? "waiting" : "running";
}

export const isCommand = (step: Step): boolean => step.call_kind === "command" || step.kind === "typed";
export const isError = ({ outcome }: Step): boolean => outcome !== undefined && outcome !== "done";
export const hasChanges = (step: Step): boolean => Boolean(step.files?.length);

export function toneOf(step: Step): Tone {
  if (statusOf(step) === "waiting") return "waiting";
  if (isError(step)) return "error";
  if (isCommand(step)) return "command";
  return hasChanges(step) ? "change" : "quiet";
}

export function nameOf({ tool, kind }: Step): string {
  return tool ?? (kind === "halt" ? "end" : kind);
}

export function nameOfFile({ path, from }: StepFile): string {
  return from === undefined ? shortPath(path) : `${shortPath(from)} → ${shortPath(path)}`;
}

const KIND_ICONS: Record<StepKind, LucideIcon> = {
  prompt: User,
  message: User,
  reply: MessageSquare,
  call: Wrench,
  typed: Terminal,
  review: Undo2,
  note: Info,
  halt: CircleStop,
};
const CALL_ICONS: Record<CallKind, LucideIcon> = { change: Pencil, command: Terminal, read: FileText, other: Wrench };
const TOOL_ICONS = new Map([
  ["agent", Bot],
  ["ask_user_questions", MessageCircleQuestionMark],
  ["code_search", Search],
  ["control_browser_with_agent_browser", AppWindow],
  ["control_browser_with_playwright", AppWindow],
  ["control_desktop_with_peekaboo", MousePointerClick],
  ["fetch_url", Globe],
  ["list_dir", FolderOpen],
  ["list_directory", FolderOpen],
  ["manage_todo", ListChecks],
  ["web_fetch", Globe],
  ["web_search", Search],
]);

export function iconOf({ kind, tool = "", call_kind, files = [] }: Step): LucideIcon {
  if (call_kind === "change" && files.length > 0) {
    if (files.every(({ status }) => status === "added")) return FilePlus;
    if (files.every(({ status }) => status === "deleted")) return FileMinus;
  }
  return TOOL_ICONS.get(tool) ?? (call_kind ? CALL_ICONS[call_kind] : KIND_ICONS[kind]);
}

/** "0:07", "12:40", "1:02:03". */
export function offset(milliseconds: number): string {
  const seconds = Math.floor(Math.max(0, milliseconds) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (part: number): string => String(part).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
