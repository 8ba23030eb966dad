import { ChevronsDownUp, FilePlus, FolderOpen, FolderPlus } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type SyntheticEvent,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useState,
} from "react";
import type { ChangedFile } from "../../api";
import { Button, IconButton } from "../../kit/Button";
import { pressedCommand } from "../../kit/bindings";
import { CommandMenu, menuPoint } from "../../kit/CommandMenu";
import { type Command, useCommands } from "../../kit/commands";
import { baseName, isAbsolute, parentPath } from "../../kit/format";
import { isMac } from "../../kit/keys";
import { isWithin } from "../../kit/notices";
import { openPlace } from "../../kit/places";
import { SidePane } from "../../kit/SidePane";
import { EmptyState, ErrorState, Loading } from "../../kit/states";
import { type Doings, itemCommands } from "./commands";
import styles from "./Explorer.module.css";
import { useGitStates } from "./gitStates";
import { NameField } from "./NameField";
import { createItem, type Item, joinPath, outermost } from "./operations";
import { TrashDialog } from "./TrashDialog";
import { TreeRow } from "./TreeRow";
import { ancestors, type Draft, folderOf, type Row, withDraft } from "./tree";
import { useCursor } from "./useCursor";
import { collapse, expand, useExpanded } from "./useExpanded";
import { type Moving, useTransfers } from "./useTransfers";
import { useTree } from "./useTree";
import { useTreeDrag } from "./useTreeDrag";

export interface ExplorerProps extends Moving {
  activePath: string | null;
  pendingFiles: readonly ChangedFile[];
  /** Each new object goes to its row. */
  reveal: { path: string } | null;
  /** Brings the Explorer into sight at once. */
  onShow(): void;
  onTrashed(paths: readonly string[]): void;
  onSearch(folder: string): void;
  /** The cursor has come to a file. */
  onSelect(path: string): void;
}

export function Explorer(props: ExplorerProps): ReactNode {
  const { workspace, activePath, pendingFiles, reveal, onShow, onTrashed, onSearch } = props;
  const tree = useTree(workspace, useExpanded());
  const [draft, setDraft] = useState<Draft | null>(null);
  const [doomed, setDoomed] = useState<string[] | null>(null);
  const [menu, setMenu] = useState<{ items: Item[]; at: { x: number; y: number } } | null>(null);
  const { rows, edited } = useMemo(() => withDraft(tree.rows, draft), [tree.rows, draft]);
  const cursor = useCursor(rows, edited);
  const { current, marked, scroller, moveTo } = cursor;
  const transfers = useTransfers(props, tree.reload, cursor.reveal);
  const { held } = transfers;
  const gitStateOf = useGitStates();
  const statuses = useMemo(() => new Map(pendingFiles.map((file) => [file.path, file.status])), [pendingFiles]);
  const changedFolders = useMemo(() => new Set(pendingFiles.flatMap((file) => ancestors(file.path))), [pendingFiles]);
  const id = useId();

  const goTo = useEffectEvent((path?: string | null) => path && !isAbsolute(path) && cursor.reveal(path));
  useEffect(() => void goTo(activePath), [activePath]);
  useEffect(() => void goTo(reveal?.path), [reveal]);

  const selected = cursor.placed && edited < 0 && rows[current]?.folder === false ? rows[current].path : null;
  const select = useEffectEvent(props.onSelect);
  useEffect(() => {
    if (selected !== null) select(selected);
  }, [selected]);

  const indexAt = ({ target }: SyntheticEvent): number =>
    Number((target instanceof Element ? target.closest<HTMLElement>("[data-index]") : null)?.dataset.index ?? -1);
  const itemsWith = (row: Row | undefined): Item[] =>
    row && marked.has(row.path) ? outermost(rows.filter(({ path }) => marked.has(path))) : row ? [row] : [];

  function endDraft(): void {
    // A renamed row may have gone already, and its field with it.
    const focused = document.activeElement;
    if (focused === document.body || scroller.current?.contains(focused)) scroller.current?.focus();
    setDraft(null);
  }

  async function finishDraft({ parent, folder, renames }: Draft, name: string): Promise<void> {
    const item = { path: joinPath(parent, name.replace(/\/$/, "")), folder: folder || name.endsWith("/") };
    if (renames !== undefined) {
      if (item.path !== renames) await transfers.move({ path: renames, folder }, item.path);
      return endDraft();
    }
    if (tree.rows.some(({ path }) => path === item.path)) throw new Error(`${item.path} already exists.`);
    await createItem(workspace, item);
    tree.reload([item.path]);
    cursor.reveal(item.path);
    endDraft();
    if (!item.folder) openPlace({ path: item.path });
  }

  function startDraft(next: Draft): void {
    onShow();
    expand([next.parent, ...ancestors(next.parent)]);
    setDraft(next);
  }

  const doings: Doings = {
    create: (parent, folder) => startDraft({ parent, folder }),
    rename: ({ path, folder }) => startDraft({ parent: parentPath(path), folder, renames: path }),
    hold: transfers.hold,
    paste: transfers.paste,
    duplicate: transfers.duplicate,
    trash: (items) => setDoomed(items.map(({ path }) => path)),
    search: onSearch,
  };
  const drag = useTreeDrag((event) => rows[indexAt(event)], itemsWith, transfers.moveInto);
  const chosen = edited < 0 && cursor.placed ? itemsWith(rows[current]) : [];
  const commands = itemCommands(workspace, chosen, held, doings).flat();
  const subject = chosen.length === 1 && chosen[0] ? baseName(chosen[0].path) : `${chosen.length} items`;
  const inSpotlight = ({ title, ...rest }: Command): Command => ({
    ...rest,
    title: title.startsWith("New") ? title : `Explorer: ${title}${chosen.length > 0 ? ` (${subject})` : ""}`,
    ownKeys: !title.startsWith("New"),
  });
  useCommands([
    { id: "explorer.collapse", title: "Collapse Folders in Explorer", run: () => collapse() },
    ...commands.map(inSpotlight),
  ]);

  /** A preview leaves the focus in the tree, and its tab gives way to the next one. */
  function activate(row: Row, preview: boolean): void {
    if (!row.folder) openPlace({ path: row.path }, { preview });
    else if (row.open) collapse(row.path);
    else expand([row.path]);
  }

  function onClick(event: MouseEvent): void {
    const index = indexAt(event);
    const row = rows[index];
    // Below the rows, a click chooses the workspace itself.
    if (!row) cursor.clear();
    else if (index === edited) return;
    else if (isMac ? event.metaKey : event.ctrlKey) cursor.toggleMark(index);
    else {
      moveTo(index, event.shiftKey);
      if (!event.shiftKey) activate(row, event.detail < 2);
    }
  }

  function onContextMenu(event: MouseEvent): void {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    const index = event.button === 2 || event.ctrlKey ? indexAt(event) : current;
    const row = rows[index];
    if (row && !marked.has(row.path)) moveTo(index);
    setMenu({ items: itemsWith(row), at: menuPoint(event, document.getElementById(`${id}-${index}`)) });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[current];
    if (!row || event.target !== event.currentTarget) return;
    const { key } = event;
    const offered = itemCommands(workspace, itemsWith(row), held, doings).flat();
    const command = pressedCommand(offered, event);
    const next = cursor.indexAfter(event);
    if (command) command.run();
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (next !== undefined) moveTo(next, event.shiftKey);
    else if (key === "Escape" && (held?.cuts || marked.size > 0)) {
      transfers.hold(null);
      moveTo(current);
    } else if (key === "Enter" || key === " ") activate(row, key === " ");
    else if (key === (row.open ? "ArrowLeft" : "ArrowRight")) row.folder && activate(row, true);
    else if (key === "ArrowRight") (rows[current + 1]?.level ?? 0) > row.level && moveTo(current + 1);
    else if (key === "ArrowLeft") moveTo(rows.findIndex((other) => other.path === parentPath(row.path)));
    else if (key.length === 1) moveTo(cursor.findTyped(event));
    else return;
    event.preventDefault();
  }

  function nameField({ name, folder }: Row, editing: Draft): ReactNode {
    const stem = folder ? -1 : name.lastIndexOf(".");
    return (
      <NameField
        label={name ? `New name of ${name}` : `Name of the new ${folder ? "folder" : "file"}`}
        initial={name}
        selected={stem > 0 ? stem : name.length}
        onName={(typed) => finishDraft(editing, typed)}
        onCancel={endDraft}
      />
    );
  }

  const root = tree.listings.get("");
  const here = folderOf(chosen[0]);
  return (
    <SidePane
      title="Explorer"
      actions={
        <>
          <IconButton icon={FilePlus} size={14} label="New file" onClick={() => doings.create(here, false)} />
          <IconButton icon={FolderPlus} size={14} label="New folder" onClick={() => doings.create(here, true)} />
          {rows.some((row) => row.open) && (
            <IconButton icon={ChevronsDownUp} size={14} label="Collapse folders" onClick={() => collapse()} />
          )}
        </>
      }
    >
      {!root && <Loading />}
      {root && "error" in root && <ErrorState error={root.error} onRetry={() => tree.reload()} />}
      {root && "entries" in root && rows.length === 0 && (
        <EmptyState
          icon={FolderOpen}
          title="This folder is empty"
          action={<Button onClick={() => doings.create("", false)}>Create a file</Button>}
        >
          Create the first file, or ask the agent to.
        </EmptyState>
      )}
      {rows.length > 0 && (
        <div
          ref={scroller}
          className={styles.tree}
          role="tree"
          aria-label="Files"
          aria-multiselectable
          aria-activedescendant={`${id}-${current}`}
          tabIndex={0}
          data-receives={drag.target === ""}
          data-menu={menu !== null && menu.items.length > 0}
          {...{ onKeyDown, onClick, onContextMenu }}
          {...drag.handlers}
        >
          <div className={styles.rows} style={{ height: cursor.height }}>
            {cursor.items.map(({ index, start }) => {
              const row = rows[index];
              if (!row) return null;
              return (
                <TreeRow
                  key={row.path}
                  {...{ index, row }}
                  id={`${id}-${index}`}
                  top={start}
                  current={index === current}
                  selected={marked.size > 0 ? marked.has(row.path) : row.path === activePath}
                  cut={held?.cuts === true && held.items.some(({ path }) => isWithin(row.path, path))}
                  receives={!!drag.target && isWithin(row.path, drag.target)}
                  git={gitStateOf(row.path)}
                  status={statuses.get(row.path)}
                  holdsChanges={changedFolders.has(row.path)}
                  listing={tree.listings.get(row.path)}
                  field={draft && index === edited && nameField(row, draft)}
                />
              );
            })}
          </div>
        </div>
      )}
      {menu && (
        <CommandMenu
          label="Explorer"
          at={menu.at}
          groups={itemCommands(workspace, menu.items, held, doings)}
          onClose={() => setMenu(null)}
        />
      )}
      {doomed && (
        <TrashDialog
          workspace={workspace}
          paths={doomed}
          onCancel={() => setDoomed(null)}
          onTrashed={() => {
            // After a late Cancel, the dialog may be asking about other files.
            setDoomed((asked) => (asked === doomed ? null : asked));
            tree.reload(doomed);
            onTrashed(doomed);
          }}
        />
      )}
    </SidePane>
  );
}
