import {
  AppWindow,
  Blocks,
  Brain,
  Camera,
  FileOutput,
  FileText,
  Globe,
  type LucideIcon,
  MousePointerClick,
  Pencil,
  Search,
  Terminal,
  Trash2,
  Wrench,
} from "lucide-react";
import { countOf } from "../../../kit/format";
import { editsOf } from "../transcript/transcript";
import {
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
  RUN,
  SEARCH,
  type Verbs,
} from "./phrase";

/** A verb with the words that always follow it. */
const followed = ([one, two, three]: Verbs, words: string): Verbs => [
  `${one} ${words}`,
  `${two} ${words}`,
  `${three} ${words}`,
];

const CLICK: Verbs = ["Click", "Clicking", "Clicked"];
const GO: Verbs = ["Go", "Going", "Went"];
const OPEN: Verbs = ["Open", "Opening", "Opened"];
const PRESS: Verbs = ["Press", "Pressing", "Pressed"];
const SCREENSHOT = followed(["Take", "Taking", "Took"], "a screenshot");
const SCROLL: Verbs = ["Scroll", "Scrolling", "Scrolled"];
const TYPE: Verbs = ["Type", "Typing", "Typed"];
const USE: Verbs = ["Use", "Using", "Used"];

/** A subcommand's verb, and where it happened if that does not say so. */
type Steps = Map<string, [Verbs, string?]>;

const IN_BROWSER = "in the browser";
const BROWSER: Steps = new Map([
  ["open", [OPEN, IN_BROWSER]],
  ["goto", [OPEN, IN_BROWSER]],
  ["navigate", [OPEN, IN_BROWSER]],
  ["snapshot", [followed(READ, "the page")]],
  ["screenshot", [SCREENSHOT]],
  ["click", [CLICK, IN_BROWSER]],
  ["dblclick", [["Double-click", "Double-clicking", "Double-clicked"], IN_BROWSER]],
  ["fill", [followed(["Fill", "Filling", "Filled"], "in"), IN_BROWSER]],
  ["type", [TYPE, IN_BROWSER]],
  ["press", [PRESS, IN_BROWSER]],
  ["select", [["Select", "Selecting", "Selected"], IN_BROWSER]],
  ["hover", [followed(["Point", "Pointing", "Pointed"], "at"), IN_BROWSER]],
  ["scroll", [SCROLL, IN_BROWSER]],
  ["wait", [followed(["Wait", "Waiting", "Waited"], "for"), IN_BROWSER]],
  ["get", [followed(READ, "the page's")]],
  ["eval", [["Evaluate", "Evaluating", "Evaluated"], IN_BROWSER]],
  ["console", [followed(CHECK, "the browser's console")]],
  ["back", [followed(GO, "back"), IN_BROWSER]],
  ["go-back", [followed(GO, "back"), IN_BROWSER]],
  ["forward", [followed(GO, "forward"), IN_BROWSER]],
  ["go-forward", [followed(GO, "forward"), IN_BROWSER]],
  ["reload", [followed(["Reload", "Reloading", "Reloaded"], "the page")]],
  ["close", [followed(CLOSE, "the browser")]],
]);

const ON_DESKTOP = "on the desktop";
const DESKTOP: Steps = new Map([
  ["see", [followed(["Look", "Looking", "Looked"], "at the screen")]],
  ["image", [SCREENSHOT, ON_DESKTOP]],
  ["click", [CLICK, ON_DESKTOP]],
  ["type", [TYPE, ON_DESKTOP]],
  ["hotkey", [PRESS, ON_DESKTOP]],
  ["press", [PRESS, ON_DESKTOP]],
  ["scroll", [SCROLL, ON_DESKTOP]],
  ["list", [LIST, ON_DESKTOP]],
]);

function control(icon: LucideIcon, steps: Steps, noun: string): (given: Given) => Phrase {
  return ({ text, short }) => {
    const command = text("command").trim();
    const [, name = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(command) ?? [];
    const [verbs, tail] = steps.get(name) ?? [];
    if (!verbs) return { icon, verbs: followed(USE, noun), subject: command };
    return verbs === SCREENSHOT
      ? { icon: Camera, verbs, subject: short(rest), tail }
      : { icon, verbs, subject: rest, tail };
  };
}

export function mcpCall({ entry }: Given): Phrase | undefined {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(entry.call.name) ?? [];
  return tool === undefined ? undefined : { icon: Blocks, verbs: CALL, subject: tool, tail: `on ${server}` };
}

/** The first of these that the external agent gave its own tool. */
function inputOf({ parsed: { input } }: Given, ...names: string[]): string {
  const values = typeof input === "object" && input !== null ? (input as Record<string, unknown>) : {};
  return names.map((name) => values[name]).find((value) => typeof value === "string") ?? "";
}

/** An external agent's title has a verb of its own, so where that is all there is, it stands alone. */
function titled(icon: LucideIcon, verbs: Verbs, given: Given, subject = ""): Phrase {
  if (subject) return { icon, verbs, subject };
  const title = given.text("title").trim();
  if (/\s/.test(title)) return { icon, verbs: ["", "", ""], subject: title, prose: true };
  return { icon, verbs: USE, subject: title, unnamed: "a tool" };
}

function pathsOf({ entry, parsed, short }: Given): string[] {
  const given: unknown[] = Array.isArray(parsed.paths) ? parsed.paths : [];
  const changed = (entry.approval?.edits ?? editsOf(entry)).map(({ path }) => path);
  return [...new Set([...given, ...changed].filter((path) => typeof path === "string").map(short))];
}

function onFiles(icon: LucideIcon, verbs: Verbs, opens: boolean): (given: Given) => Phrase {
  return (given) => {
    const paths = pathsOf(given);
    if (paths.length > 1) return { icon, verbs, subject: "", unnamed: countOf(paths.length, "file") };
    const creates = verbs === EDIT && editsOf(given.entry)[0]?.status === "added";
    return { ...titled(icon, creates ? CREATE : verbs, given, paths[0]), opens: opens && paths.length === 1 };
  };
}

function externalMove(given: Given): Phrase {
  const [from, to] = pathsOf(given);
  return { ...titled(FileOutput, MOVE, given, from), tail: to && `to ${to}` };
}

export const REACH_PHRASES: Record<string, (given: Given) => Phrase> = {
  web_search: ({ text }) => {
    const query = text("query").trim();
    return { icon: Search, verbs: followed(SEARCH, query ? "the web for" : "the web"), subject: query, prose: true };
  },
  control_browser_with_agent_browser: control(AppWindow, BROWSER, "the browser"),
  control_browser_with_playwright: control(AppWindow, BROWSER, "the browser"),
  control_desktop_with_peekaboo: control(MousePointerClick, DESKTOP, "the desktop"),
  external_read: onFiles(FileText, READ, true),
  external_edit: onFiles(Pencil, EDIT, true),
  external_delete: onFiles(Trash2, DELETE, false),
  external_move: externalMove,
  external_search: (given) => titled(Search, FIND, given, inputOf(given, "pattern", "query")),
  external_execute: (given) => ({
    icon: Terminal,
    verbs: RUN,
    subject: given.text("command") || given.text("title"),
    unnamed: "a command",
  }),
  external_think: (given) => titled(Brain, USE, given),
  external_fetch: (given) => titled(Globe, FETCH, given, inputOf(given, "url")),
  external_other: (given) => titled(Wrench, USE, given),
};
