import {
  BookOpen,
  Bot,
  Braces,
  CircleStop,
  FileDiff,
  FileImage,
  FileOutput,
  FilePlus,
  FileText,
  FolderGit2,
  FolderMinus,
  FolderOpen,
  FolderOutput,
  FolderPlus,
  Globe,
  History,
  Hourglass,
  KeyRound,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestionMark,
  Network,
  PackageSearch,
  Pencil,
  Rocket,
  Search,
  SquareTerminal,
  Terminal,
  Trash2,
  UnfoldVertical,
  Wrench,
} from "lucide-react";
import { countOf } from "../../../kit/format";
import { type Call, editsOf } from "../transcript/transcript";
import { relativeTo } from "./paths";
import {
  ADD,
  type Arguments,
  CALL,
  CHECK,
  CLOSE,
  CREATE,
  DELETE,
  EDIT,
  FETCH,
  FIND,
  type Given,
  LIST,
  MOVE,
  type Phrase,
  READ,
  REMOVE,
  RUN,
  SEARCH,
  START,
  STOP,
  type Verbs,
} from "./phrase";
import { mcpCall, REACH_PHRASES } from "./reachPhrases";

export function wordCall(entry: Call, parsed: Arguments, workspace: string): Phrase {
  const text = (name: string): string => (typeof parsed[name] === "string" ? parsed[name] : "");
  const list = (name: string): string => (Array.isArray(parsed[name]) ? parsed[name].filter(isWord).join(", ") : "");
  const short = (whole: string): string => relativeTo(workspace, whole);
  const path = (name: string): string => short(text(name));
  const place = (name: string): string => (["", "."].includes(path(name)) ? "" : `in ${path(name)}`);
  const phrase = (PHRASES.get(entry.call.name) ?? mcpCall)({ entry, parsed, text, list, path, short, place });
  return phrase ?? { icon: Wrench, verbs: CALL, subject: entry.call.name, unnamed: "a tool" };
}

function isWord(value: unknown): boolean {
  return typeof value === "string" || typeof value === "number";
}

/** A verb with its object, such as "Moved folder". Where the subject is missing, the object stands alone. */
function about(icon: LucideIcon, verbs: Verbs, noun: string, subject: string): Phrase {
  if (!subject) return { icon, verbs, subject, unnamed: `a ${noun}` };
  return { icon, verbs: [`${verbs[0]} ${noun}`, `${verbs[1]} ${noun}`, `${verbs[2]} ${noun}`], subject };
}

function read({ entry, parsed, text, path }: Given): Phrase {
  const first = parsed.offset ?? parsed.start_line;
  const file = { subject: path("path"), unnamed: "a file" };
  if (entry.end?.detail.image) return { icon: FileImage, verbs: ["Look at", "Looking at", "Looked at"], ...file };
  const outline = text("mode") === "signatures" || text("mode") === "map";
  return {
    icon: FileText,
    verbs: outline ? ["Outline", "Outlining", "Outlined"] : READ,
    ...file,
    opens: true,
    line: typeof first === "number" && first > 0 ? first : undefined,
  };
}

function write({ entry, path, short }: Given): Phrase {
  const edit = entry.end?.detail.edit ?? entry.approval?.edits?.[0];
  const creates = edit ? edit.status === "added" : entry.call.name === "create_file";
  const file = { subject: edit ? short(edit.path) : path("file_path") || path("path"), unnamed: "a file", opens: true };
  return creates ? { icon: FilePlus, verbs: CREATE, ...file } : { icon: Pencil, verbs: EDIT, ...file };
}

function patch({ entry, short }: Given): Phrase {
  const [first, ...others] = entry.approval?.edits ?? editsOf(entry);
  if (!first) return { icon: FileDiff, verbs: ["Apply", "Applying", "Applied"], subject: "", unnamed: "a patch" };
  const verbs: Verbs = ["Patch", "Patching", "Patched"];
  if (others.length > 0) return { icon: FileDiff, verbs, subject: "", unnamed: countOf(others.length + 1, "file") };
  return { icon: FileDiff, verbs, subject: short(first.path), opens: first.status !== "deleted" };
}

function listFolder({ path }: Given): Phrase {
  return { icon: FolderOpen, verbs: LIST, subject: path("path") === "." ? "" : path("path"), unnamed: "the workspace" };
}

function move({ entry, path }: Given): Phrase {
  const tail = path("to") && `to ${path("to")}`;
  if (entry.call.name === "move_directory") return { ...about(FolderOutput, MOVE, "folder", path("from")), tail };
  return { icon: FileOutput, verbs: MOVE, subject: path("from"), unnamed: "a file", tail };
}

function search({ text, place }: Given): Phrase {
  const found = { icon: Search, subject: text("pattern"), tail: place("path") };
  if (text("action") === "glob" || text("action") === "find_files") return { ...found, verbs: FIND, unnamed: "files" };
  return { ...found, verbs: SEARCH, unnamed: "the code" };
}

/** A job's handle is its pid. A subagent's is a session id, which would tell the reader nothing. */
function aboutHandles(icon: LucideIcon, verbs: Verbs, handles: string): Phrase {
  const all = handles.split(", ");
  const subagents = all.filter((handle) => !/^\d{0,7}$/.test(handle)).length;
  if (subagents === 0) return about(icon, verbs, "job", handles);
  const jobs = subagents < all.length ? ` and ${countOf(all.length - subagents, "job")}` : "";
  return { icon, verbs, subject: "", unnamed: `${subagents > 1 ? `${subagents} subagents` : "a subagent"}${jobs}` };
}

function command({ parsed, text, place }: Given): Phrase {
  if (isWord(parsed.kill_handle) && parsed.kill_handle !== "")
    return aboutHandles(CircleStop, STOP, String(parsed.kill_handle));
  const external = text("terminal_target") === "external";
  const manner = external ? "in a terminal of its own" : parsed.unsandboxed === true && "outside the sandbox";
  return {
    icon: external ? SquareTerminal : Terminal,
    verbs: external || text("mode") === "background" ? START : RUN,
    subject: text("command"),
    unnamed: "a command",
    tail: [manner, place("cwd")].filter(Boolean).join(", "),
  };
}

function awaitOutput({ text, list }: Given): Phrase {
  if (text("command") === "list") return { icon: Hourglass, verbs: LIST, subject: "", unnamed: "its jobs" };
  if (text("command") === "monitor") return aboutHandles(Hourglass, CHECK, list("handles"));
  const verbs: Verbs = ["Wait for", "Waiting for", "Waited for"];
  if (!text("pattern")) return aboutHandles(Hourglass, verbs, list("handles"));
  return { icon: Hourglass, verbs, subject: text("pattern"), tail: list("handles") && `in job ${list("handles")}` };
}

function terminals({ text }: Given): Phrase {
  const icon = SquareTerminal;
  switch (text("action")) {
    case "read_output":
      return about(icon, READ, "terminal", text("terminal"));
    case "write_input":
      return { icon, verbs: ["Type", "Typing", "Typed"], subject: text("input").trim(), tail: "into a terminal" };
    case "close":
      return about(icon, CLOSE, "terminal", text("terminal"));
    default:
      return { icon, verbs: LIST, subject: "", unnamed: "the terminals" };
  }
}

function history({ parsed, text }: Given): Phrase {
  const step = { icon: History, subject: isWord(parsed.step) ? `step ${parsed.step}` : "", unnamed: "its changes" };
  if (text("action") === "rewind") return { ...step, verbs: ["Rewind", "Rewinding", "Rewound"] };
  if (text("action") === "redo") return { ...step, verbs: ["Redo", "Redoing", "Redid"] };
  return { ...step, verbs: LIST, subject: "" };
}

function workspaces({ text }: Given): Phrase {
  if (text("action") === "add") return about(FolderGit2, ADD, "workspace", text("path"));
  if (text("action") === "remove") return about(FolderGit2, REMOVE, "workspace", text("path"));
  return { icon: FolderGit2, verbs: LIST, subject: "", unnamed: "the workspaces" };
}

function worktree({ entry, text }: Given): Phrase {
  const icon = FolderGit2;
  if (text("action") === "list") return { icon, verbs: LIST, subject: "", unnamed: "the worktrees" };
  if (text("action") === "leave")
    return { icon, verbs: ["Leave", "Leaving", "Left"], subject: "", unnamed: "the worktree" };
  const { moved_to: folder, summary = "" } = entry.end?.detail ?? {};
  const moved = about(
    icon,
    ["Move to", "Moving to", "Moved to"],
    "worktree",
    text("branch") || (folder ? summary : ""),
  );
  return { ...moved, unnamed: "a new worktree", tail: text("base_ref") && `from ${text("base_ref")}` };
}

function setupRepo({ text }: Given): Phrase {
  if (text("action") === "launch") return { icon: Rocket, verbs: START, subject: "", unnamed: "the app" };
  return { icon: PackageSearch, verbs: CHECK, subject: "", unnamed: "how the project is set up" };
}

function fetchPage({ text }: Given): Phrase {
  return { icon: Globe, verbs: FETCH, subject: text("url"), unnamed: "a page" };
}

function delegate({ parsed, text }: Given): Phrase {
  const verbs: Verbs = ["Delegate", "Delegating", "Delegated"];
  const tail = parsed.worktree === true ? "in a worktree" : undefined;
  return { icon: Bot, verbs, subject: text("prompt").trim(), unnamed: "a task", prose: true, tail };
}

function askUser({ parsed }: Given): Phrase {
  const count = Array.isArray(parsed.questions) ? parsed.questions.length : 0;
  const unnamed = count > 1 ? `you ${count} questions` : "you a question";
  return { icon: MessageCircleQuestionMark, verbs: ["Ask", "Asking", "Asked"], subject: "", unnamed };
}

function skill({ text }: Given): Phrase {
  if (!text("file")) return about(BookOpen, ["Load", "Loading", "Loaded"], "skill", text("name"));
  return { icon: BookOpen, verbs: READ, subject: text("file"), tail: `of the skill ${text("name")}` };
}

function queryServer({ parsed, text, path }: Given): Phrase {
  const line = typeof parsed.line === "number" && parsed.line > 0 ? parsed.line : undefined;
  const file = { icon: Braces, subject: path("file_path"), unnamed: "a file", opens: true };
  const lookUp = (what: string): Phrase => ({
    ...file,
    verbs: [`Look up ${what} in`, `Looking up ${what} in`, `Looked up ${what} in`],
    line,
    tail: line === undefined ? undefined : `at line ${line}`,
  });
  switch (text("action")) {
    case "diagnostics":
      return { ...file, verbs: CHECK, unnamed: "the workspace", tail: "for problems" };
    case "definition":
      return lookUp("a definition");
    case "references":
      return lookUp("references");
    case "hover":
      return lookUp("a type");
    case "document_symbol":
      return { ...file, verbs: ["Outline", "Outlining", "Outlined"] };
    case "workspace_symbol":
      return about(Braces, FIND, "symbol", text("query"));
    default:
      return { icon: Braces, verbs: ["Ask", "Asking", "Asked"], subject: "", unnamed: "a language server" };
  }
}

function manageServer({ text }: Given): Phrase {
  const action = text("action");
  if (action === "list") return { icon: Braces, verbs: LIST, subject: "", unnamed: "the language servers" };
  const verbs = new Map<string, Verbs>([
    ["start", START],
    ["stop", STOP],
    ["enable", ["Enable", "Enabling", "Enabled"]],
    ["disable", ["Disable", "Disabling", "Disabled"]],
    ["install_command", ["Look up how to install", "Looking up how to install", "Looked up how to install"]],
  ]);
  return about(Braces, verbs.get(action) ?? CHECK, "language server", text("language"));
}

function queryMap({ text, place }: Given): Phrase {
  const symbol = { icon: Network, subject: text("query"), unnamed: "a symbol", tail: place("file_path") };
  const trace = (what: string): Phrase => ({
    ...symbol,
    verbs: [`Trace ${what}`, `Tracing ${what}`, `Traced ${what}`],
  });
  if (text("action") === "callers") return trace("the callers of");
  if (text("action") === "callees") return trace("the calls in");
  if (text("action") === "impact") return trace("the impact of");
  return { ...symbol, verbs: FIND, tail: symbol.tail || "in the code map" };
}

function manageMap({ text }: Given): Phrase {
  const verbs = new Map<string, Verbs>([
    ["index", ["Update", "Updating", "Updated"]],
    ["reindex", ["Rebuild", "Rebuilding", "Rebuilt"]],
    ["cancel", ["Stop building", "Stopping building", "Stopped building"]],
    ["clear", ["Clear", "Clearing", "Cleared"]],
  ]);
  return { icon: Network, verbs: verbs.get(text("action")) ?? CHECK, subject: "", unnamed: "the code map" };
}

const PHRASES = new Map<string, (given: Given) => Phrase>(
  Object.entries({
    ...REACH_PHRASES,
    read_file: read,
    show_file: read,
    edit_file: write,
    create_file: write,
    modify_file: write,
    apply_patch: patch,
    list_dir: listFolder,
    list_directory: listFolder,
    move_file: move,
    move_directory: move,
    delete_file: ({ path }) => ({ icon: Trash2, verbs: DELETE, subject: path("path"), unnamed: "a file" }),
    create_directory: ({ path }) => about(FolderPlus, CREATE, "folder", path("path")),
    delete_directory: ({ path }) => about(FolderMinus, DELETE, "folder", path("path")),
    code_search: search,
    query_lsp: queryServer,
    manage_lsp: manageServer,
    use_code_map: queryMap,
    manage_code_map: manageMap,
    write_env_file: ({ list, path }) => ({
      icon: KeyRound,
      verbs: ["Set", "Setting", "Set"],
      subject: list("keys"),
      unnamed: "variables",
      tail: path("path") && `in ${path("path")}`,
    }),
    manage_file_history: history,
    manage_workspace: workspaces,
    worktree,
    run_shell: command,
    run_shell_command: command,
    await_output: awaitOutput,
    inspect_terminals: terminals,
    setup_repo: setupRepo,
    agent: delegate,
    manage_todo: () => ({
      icon: ListChecks,
      verbs: ["Update", "Updating", "Updated"],
      subject: "",
      unnamed: "the checklist",
    }),
    ask_user_questions: askUser,
    skill,
    web_fetch: fetchPage,
    fetch_url: fetchPage,
    tool_search: ({ text }) => ({ icon: Wrench, verbs: FIND, subject: text("query"), tail: "among the tools" }),
    expand_context: () => ({ icon: UnfoldVertical, verbs: READ, subject: "", unnamed: "more of a long result" }),
  } satisfies Record<string, (given: Given) => Phrase>),
);
