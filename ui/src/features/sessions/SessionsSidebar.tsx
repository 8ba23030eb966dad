import { Archive, ArrowLeft, Ellipsis, FolderGit2, FolderSymlink, Plus, Search, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { Button, IconButton } from "../../kit/Button";
import { TextInput } from "../../kit/fields";
import { countOf } from "../../kit/format";
import { Menu, MenuItem } from "../../kit/Menu";
import { Segmented } from "../../kit/Segmented";
import { SidePane } from "../../kit/SidePane";
import { Spinner } from "../../kit/states";
import { useHeldKeys } from "../../kit/useHeldKeys";
import { useWorktrees } from "../../kit/worktrees";
import { MovedBanner } from "./MovedBanner";
import { ResultList } from "./ResultList";
import { SessionList, type SessionListProps } from "./SessionList";
import styles from "./SessionsSidebar.module.css";
import { ask, showShelf, useSessionsView } from "./store";
import { useResults } from "./useResults";

const LONGEST_TEXT = 1000;

const SCOPES = [
  { value: "here", label: "This workspace" },
  { value: "everywhere", label: "All" },
] as const;

export interface SessionsSidebarProps extends Omit<SessionListProps, "shelf"> {
  workspace: string;
  /** Null starts a new session. */
  onSelect(session: string | null): void;
  onNewInWorktree(): void;
}

export function SessionsSidebar({ workspace, onNewInWorktree, ...list }: SessionsSidebarProps): ReactNode {
  const { text, everywhere, shelf } = useSessionsView();
  const results = useResults(workspace, { text, everywhere }, list.onSelect);
  const searching = text.trim() !== "";
  const field = useRef<HTMLInputElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const held = useHeldKeys(() => results.behind, press);

  function press(key: string): void {
    const [first] = results.items;
    if (key === "ArrowDown") body.current?.querySelector<HTMLElement>("[role=listbox]")?.focus();
    else if (first) results.open(first);
  }

  function type(typed: string): void {
    held.drop();
    useSessionsView.setState({ text: typed });
  }

  function clear(): void {
    type("");
    field.current?.focus();
  }

  function onFieldKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
    event.preventDefault();
    if (!held.hold(event.key)) press(event.key);
  }

  /** Taken here, Esc stops no round. */
  function onEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || text === "" || event.nativeEvent.isComposing) return;
    event.preventDefault();
    clear();
  }

  function widen(): void {
    useSessionsView.setState({ everywhere: true });
    field.current?.focus();
  }

  function leaveArchive(): void {
    showShelf("active");
    field.current?.focus();
  }

  const count = results.items.length;
  return (
    <SidePane
      title="Sessions"
      actions={<Actions onNew={() => list.onSelect(null)} onNewInWorktree={onNewInWorktree} />}
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the controls within */}
      <div ref={body} className={styles.body} onKeyDown={onEscape}>
        <div className={styles.field}>
          {results.behind ? <Spinner /> : <Search size={14} aria-hidden />}
          <TextInput
            ref={field}
            aria-label="Search all history"
            placeholder="Search all history"
            value={text}
            maxLength={LONGEST_TEXT}
            onChange={(event) => type(event.target.value)}
            onKeyDown={onFieldKey}
            onBlur={held.drop}
          />
          {text !== "" && <IconButton icon={X} size={13} label="Clear the search" onClick={clear} />}
        </div>
        {searching && (
          <div className={styles.line}>
            <Segmented
              label="Where to search"
              value={everywhere ? "everywhere" : "here"}
              options={SCOPES}
              onChange={(scope) => useSessionsView.setState({ everywhere: scope === "everywhere" })}
            />
            <p role="status">{count > 0 && (results.next === null ? countOf(count, "hit") : `${count}+ hits`)}</p>
          </div>
        )}
        {!searching && shelf === "archived" && (
          <div className={styles.line}>
            <Button variant="ghost" icon={ArrowLeft} aria-label="Back to the sessions" onClick={leaveArchive}>
              Back
            </Button>
            <p>Archived</p>
          </div>
        )}
        {searching ? (
          <ResultList workspace={workspace} results={results} onWiden={everywhere ? null : widen} />
        ) : (
          <SessionList key={shelf} shelf={shelf} {...list} />
        )}
      </div>
      <MovedBanner workspace={workspace} />
    </SidePane>
  );
}

function Actions({ onNew, onNewInWorktree }: { onNew(): void; onNewInWorktree(): void }): ReactNode {
  const inRepository = useWorktrees((worktrees) => Boolean(worktrees.list?.length));
  return (
    <>
      {inRepository && (
        <IconButton icon={FolderGit2} size={14} label="New session in a worktree" onClick={onNewInWorktree} />
      )}
      <IconButton icon={Plus} label="New session" onClick={onNew} />
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More for sessions" />}>
        <MenuItem icon={Archive} onSelect={() => showShelf("archived")}>
          Archived sessions
        </MenuItem>
        <MenuItem icon={FolderSymlink} onSelect={() => ask({ kind: "relink" })}>
          Relink a moved project…
        </MenuItem>
      </Menu>
    </>
  );
}
