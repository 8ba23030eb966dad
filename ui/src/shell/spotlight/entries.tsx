import { defaultFilter } from "cmdk";
import { ChevronRight, CornerDownRight, MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { FileMatch, Session } from "../../api";
import type { FoundSymbol } from "../../features/language";
import { keysOf } from "../../kit/bindings";
import type { Command } from "../../kit/commands";
import { FileIcon } from "../../kit/FileIcon";
import { baseName, formatAge, parentPath } from "../../kit/format";
import { formatKeys } from "../../kit/keys";
import type { Place } from "../../kit/places";
import { markRuns, positionsIn, type Query } from "./query";
import { recentCommands } from "./recent";

const MOST_OTHERS = 4;
const MOST_SYMBOLS = 200;

/** Where Spotlight can lead in an open workspace. */
export interface Places {
  workspace: string;
  /** The files that have tabs, the last used first. */
  recentPaths: string[];
  activePath: string | null;
  sessions: Session[];
  /** Those of the active file, in order. */
  fileSymbols(): Promise<FoundSymbol[]>;
  workspaceSymbols(query: string): Promise<FoundSymbol[]>;
  open(place: Place): void;
  openSession(session: string): void;
}

export interface Entry extends Command {
  icon?: ReactNode;
  /** Shown in place of the title. */
  label?: ReactNode;
  detail?: ReactNode;
  aside?: string;
  /** It is a command, and so can be given keys. */
  bindable?: boolean;
}

export interface EntryGroup {
  heading: string;
  entries: Entry[];
}

function marked(text: string, positions: readonly number[], offset: number): ReactNode {
  return markRuns(text, positions, offset).map((run) =>
    run.marked ? <mark key={run.start}>{run.text}</mark> : run.text,
  );
}

function fileEntry(places: Places, { path, positions }: FileMatch, line?: number, column?: number): Entry {
  const name = baseName(path);
  return {
    id: `file:${encodeURIComponent(path)}`,
    title: name,
    icon: <FileIcon path={path} />,
    label: marked(name, positions, [...path].length - [...name].length),
    detail: marked(parentPath(path), positions, 0),
    run: () => places.open({ path, line, column }),
  };
}

/** The closest fits come first, and the shorter of two names. With nothing typed, the order stays. */
function symbolEntries(places: Places, symbols: FoundSymbol[], text: string, inFile: boolean): Entry[] {
  const fitting = symbols.flatMap((symbol, index) => {
    const positions = positionsIn(symbol.name, text);
    // A server may match more than the name.
    if (!positions) return inFile ? [] : [{ symbol, index, positions: [], looseness: Number.MAX_SAFE_INTEGER }];
    const [first = 0, last = 0] = [positions[0], positions.at(-1)];
    return [{ symbol, index, positions, looseness: 2 * (last - first) + Math.sign(first) }];
  });
  if (text !== "") {
    fitting.sort((one, other) => one.looseness - other.looseness || one.symbol.name.length - other.symbol.name.length);
  }
  return fitting.slice(0, MOST_SYMBOLS).map(({ symbol: { name, container, icon, place }, index, positions }) => ({
    id: `symbol:${index}`,
    title: name,
    icon,
    label: marked(name, positions, 0),
    detail: [container, !inFile && place.path].filter(Boolean).join(" · "),
    aside: place.line === undefined ? undefined : `:${place.line}`,
    run: () => places.open(place),
  }));
}

function sessionEntry(places: Places, { id, title, updated, archived }: Session): Entry {
  const icon = <MessagesSquare size={14} color="var(--muted)" aria-hidden />;
  const detail = archived && "archived";
  return { id: `session:${id}`, title, icon, detail, aside: formatAge(updated), run: () => places.openSession(id) };
}

function commandEntry(command: Command): Entry {
  const icon = <ChevronRight size={14} color="var(--muted)" aria-hidden />;
  return { ...command, icon, aside: formatKeys(keysOf(command)), bindable: true };
}

function rankCommands(commands: Command[], text: string): Command[] {
  return commands
    .map((command) => ({ command, score: text === "" ? 1 : defaultFilter(command.title, text) }))
    .filter(({ score }) => score > 0)
    .sort((first, second) => second.score - first.score || first.command.title.localeCompare(second.command.title))
    .map(({ command }) => command);
}

/** Beside files, a loose match would be noise, so a title must hold every word. */
function fewThatHold<Item extends { title: string }>(items: Item[], text: string): Item[] {
  const words = text.toLowerCase().split(/\s+/);
  return items.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word))).slice(0, MOST_OTHERS);
}

export function findEntries(
  query: Query,
  places: Places | null,
  commands: Command[],
  files: FileMatch[],
  symbols: FoundSymbol[],
  olderSessions: Session[],
): EntryGroup[] {
  if (query.kind === "line") {
    const path = places?.activePath;
    if (!path || query.line === undefined) return [];
    const icon = <CornerDownRight size={14} color="var(--muted)" aria-hidden />;
    const run = (): void => places.open({ path, line: query.line, column: query.column });
    return [{ heading: baseName(path), entries: [{ id: "line", title: `Go to line ${query.line}`, icon, run }] }];
  }
  const { text } = query;
  if (query.kind === "commands" || !places) {
    const recent = text === "" ? recentCommands().flatMap((id) => commands.find((one) => one.id === id) ?? []) : [];
    const others = rankCommands(commands, text).filter((command) => !recent.includes(command));
    return [
      { heading: "Recently used", entries: recent.map(commandEntry) },
      { heading: "Commands", entries: others.map(commandEntry) },
    ];
  }

  if (query.kind !== "anything") {
    const inFile = query.kind === "fileSymbols";
    const heading = inFile ? `Symbols in ${baseName(places.activePath ?? "")}` : "Symbols";
    return [{ heading, entries: symbolEntries(places, symbols, text, inFile) }];
  }

  const toEntry = (match: FileMatch): Entry => fileEntry(places, match, query.line, query.column);
  const older = olderSessions.filter(({ id }) => !places.sessions.some((listed) => listed.id === id));
  const sessions = {
    heading: "Sessions",
    entries: fewThatHold([...places.sessions, ...older], text).map((one) => sessionEntry(places, one)),
  };
  if (text !== "") {
    const named = { heading: "Commands", entries: fewThatHold(rankCommands(commands, text), text).map(commandEntry) };
    return [{ heading: "Files", entries: files.map(toEntry) }, sessions, named];
  }
  // The active file comes last, so that Enter goes back to the one before.
  const open = places.recentPaths.toSorted(
    (first, second) => Number(first === places.activePath) - Number(second === places.activePath),
  );
  return [
    { heading: "Open files", entries: open.map((path) => toEntry({ path, positions: [] })) },
    sessions,
    { heading: "Files", entries: files.filter(({ path }) => !open.includes(path)).map(toEntry) },
  ];
}
