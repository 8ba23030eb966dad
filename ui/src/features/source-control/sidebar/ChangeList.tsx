import { Check, ChevronDown, ChevronRight, FileDiff, FolderGit2, Minus, Plus, Undo2 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { DiffSource, GitState, Repository } from "../../../api";
import { FileIcon } from "../../../kit/FileIcon";
import { grouped, parentPath } from "../../../kit/format";
import { useStored } from "../../../kit/stored";
import { openChanges, openConflict, openFile, openSubmodule } from "../actions/opening";
import { discard, markResolved, stage, takeSide, unstage, unstageAll } from "../actions/staging";
import { DELETE_KEYS, type RowAction, RowList } from "../list/RowList";
import list from "../list/RowList.module.css";
import { copyCommands } from "../paths";
import { host } from "../store";
import { fileName, legible, sideTitle } from "../words";
import { type ChangeRow, changeRows, GROUP_NAMES, type Group } from "./groups";
import styles from "./Sidebar.module.css";

const LETTERS: Record<GitState, string> = {
  added: "A",
  untracked: "U",
  modified: "M",
  deleted: "D",
  renamed: "R",
  conflicted: "!",
};
const NONE_FOLDED: Group[] = [];

function sourceOf(group: Group): DiffSource {
  return { type: group === "staged" ? "staged" : group === "conflicted" ? "conflict" : "unstaged" };
}

function changing({ group, expanded }: ChangeRow, chosen: readonly ChangeRow[]): RowAction[] {
  const whole = expanded !== undefined;
  const files = () => chosen.flatMap((row) => row.files);
  const action = (id: string, icon: RowAction["icon"], keys: string, run: () => unknown): RowAction => {
    return { id, title: whole ? `${id} All` : id, icon, keys, removes: true, run };
  };
  if (group === "staged") return [action("Unstage", Minus, "Space", () => (whole ? unstageAll() : unstage(files())))];
  if (group === "conflicted") {
    const mark = action("resolve", Check, "Space", () => markResolved(files().map(({ path }) => path)));
    return [{ ...mark, title: whole ? "Mark All Resolved" : "Mark Resolved" }];
  }
  const discardable = chosen.some((row) => row.files.some((file) => !file.repository));
  return [
    ...(discardable ? [action("Discard", Undo2, DELETE_KEYS, () => discard(files()))] : []),
    action("Stage", Plus, "Space", () => stage(files())),
  ];
}

function opening({ group, files: [file], conflict }: ChangeRow): RowAction[] {
  if (!file) return [];
  const { path } = file;
  const compare = { id: "compare", run: () => openChanges(sourceOf(group), path) };
  const actions: RowAction[] = [
    conflict
      ? { ...compare, title: "Compare Sides", icon: FileDiff }
      : { ...compare, title: "Show Changes", keys: "Enter" },
  ];
  if (file.state === "deleted") return actions;
  if (file.repository) return [...actions, { id: "open", title: "Open as Workspace", run: () => openSubmodule(path) }];
  return [...actions, { id: "open", title: "Open File", keys: "Mod+Enter", run: () => openFile(path) }];
}

function actionsOf(row: ChangeRow, chosen: readonly ChangeRow[]): RowAction[][] {
  const { group, conflict } = row;
  if (row.expanded !== undefined) {
    const show = { id: "show", title: "Show All Changes", icon: FileDiff, run: () => openChanges(sourceOf(group)) };
    return [group === "conflicted" ? [] : [show], changing(row, chosen)];
  }
  const paths = chosen.length > 1 ? chosen.flatMap(({ files }) => files[0]?.path ?? []) : [row.files[0]?.path ?? ""];
  if (chosen.length > 1) return [changing(row, chosen), copyCommands(host().workspace, paths)];
  const sides = (["ours", "theirs"] as const).flatMap((side) =>
    conflict ? { id: side, title: sideTitle(conflict, side), run: () => takeSide(conflict.path, side) } : [],
  );
  return [opening(row), changing(row, chosen), sides, copyCommands(host().workspace, paths)];
}

function open({ group, files: [file], conflict }: ChangeRow, preview: boolean): void {
  if (conflict) openConflict(conflict, preview);
  else openChanges(sourceOf(group), file?.path, preview);
}

function render({ group, expanded, files: [file] }: ChangeRow): ReactNode {
  if (expanded !== undefined || !file) {
    const Chevron = expanded ? ChevronDown : ChevronRight;
    return (
      <span className={styles.group}>
        <Chevron size={14} aria-hidden />
        {GROUP_NAMES[group]}
      </span>
    );
  }
  return (
    <>
      <span className={styles.icon}>
        {file.repository ? <FolderGit2 size={14} aria-hidden /> : <FileIcon path={file.path} />}
      </span>
      <span className={list.text}>
        <span className={file.state === "deleted" ? styles.deleted : undefined}>{fileName(file.path)}</span>
        <span className={list.detail}>{legible(parentPath(file.path.replace(/\/$/, "")))}</span>
      </span>
    </>
  );
}

function renderEnd({ expanded, files }: ChangeRow): ReactNode {
  const state = expanded === undefined ? files[0]?.state : undefined;
  return (
    <span className={styles.letter} data-state={state}>
      {state ? LETTERS[state] : grouped(files.length)}
    </span>
  );
}

export function ChangeList({ repository }: { repository: Repository }): ReactNode {
  const [folded, setFolded] = useStored("git.foldedGroups", NONE_FOLDED);
  const rows = useMemo(() => changeRows(repository, folded), [repository, folded]);
  const toggle = ({ group, expanded }: ChangeRow): void =>
    setFolded(expanded ? [...folded, group] : folded.filter((other) => other !== group));
  if (rows.length === 0) {
    return (
      <p className={styles.clean}>
        {repository.head ? "No changes since the last commit." : "No files to commit yet."}
      </p>
    );
  }
  return <RowList label="Changed files" {...{ rows, render, renderEnd, actionsOf }} onOpen={open} onToggle={toggle} />;
}
