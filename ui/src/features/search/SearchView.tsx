import { CircleStop, ReplaceAll, RotateCw, Search as SearchIcon, SearchX } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import type { FileMatches } from "../../api";
import { Button, IconButton } from "../../kit/Button";
import { pressedCommand } from "../../kit/bindings";
import { type Command, useCommands } from "../../kit/commands";
import { Dialog } from "../../kit/Dialog";
import { countOf } from "../../kit/format";
import { matchesKeys } from "../../kit/keys";
import { SidePane } from "../../kit/SidePane";
import { EmptyState, ErrorState, Loading, Spinner } from "../../kit/states";
import { showToast } from "../../kit/toast";
import { changeForm, useForm } from "./form";
import { ResultList } from "./ResultList";
import styles from "./Search.module.css";
import { SearchFields, TOGGLES } from "./SearchFields";
import { useSearch } from "./useSearch";

function amountIn(files: readonly FileMatches[]): string {
  const count = files.reduce((sum, { matches }) => sum + matches.length, 0);
  return `${countOf(count, "result")} in ${countOf(files.length, "file")}`;
}

export function SearchView({ workspace, shown }: { workspace: string; shown: boolean }): ReactNode {
  const form = useForm();
  const [search, { files, cut, exhausted, error, activity }] = useSearch(workspace, form, shown);
  const [confirming, setConfirming] = useState(false);
  const view = useRef<HTMLDivElement>(null);
  const found = files !== null && files.length > 0;
  const canReplace = found && form.replacing && activity === "idle";

  async function replaceAll(): Promise<void> {
    setConfirming(false);
    const done = await search.replace(files ?? []);
    if (done.length > 0) showToast({ message: `Replaced ${amountIn(done)}` });
  }

  const commands: Command[] = [
    ...TOGGLES.map(({ key, label }) => ({
      id: `search.${key}`,
      title: `Search: ${label.replace(/ ./g, (start) => start.toUpperCase())} (${form[key] ? "on" : "off"})`,
      run: () => changeForm({ [key]: !form[key] }),
    })),
    ...(form.query ? [{ id: "search.again", title: "Search: Search Again", run: () => search.restart() }] : []),
    ...(activity === "searching"
      ? [{ id: "search.stop", title: "Search: Stop Searching", run: () => search.stop() }]
      : []),
    ...(canReplace
      ? [
          {
            id: "search.replaceAll",
            title: "Search: Replace All…",
            run: () => setConfirming(true),
          },
        ]
      : []),
  ];
  useCommands(shown ? commands.map((command) => ({ ...command, ownKeys: true })) : []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const command = pressedCommand(commands, event);
    const inField = event.target instanceof HTMLInputElement;
    if (command) command.run();
    else if (inField && matchesKeys("ArrowDown", event))
      view.current?.querySelector<HTMLElement>("[role=tree]")?.focus();
    else if (inField && matchesKeys("Enter", event)) search.repeat();
    else if (event.key === "Escape" && activity === "searching") search.stop();
    // A search that ended a moment ago must not leave its Escape to stop the agent.
    else if (event.key !== "Escape") return;
    event.preventDefault();
  }

  function body(): ReactNode {
    if (error)
      return <ErrorState error={error} onRetry={error.code === "bad_request" ? undefined : () => search.repeat()} />;
    if (form.query === "") {
      return (
        <EmptyState icon={SearchIcon} title="Search this folder">
          Type to find text in the files that are not ignored.
        </EmptyState>
      );
    }
    const again = <Button onClick={() => search.restart()}>Search again</Button>;
    if (activity === "stopped") return <EmptyState title="The search was stopped" action={again} />;
    if (!files) return <Loading label="Searching…" />;
    if (found) return <ResultList {...{ search, files, shown }} replacing={form.replacing} />;
    if (exhausted) return <EmptyState title="Every result is replaced or dismissed" action={again} />;
    const filtered = form.filtering && (form.include || form.exclude);
    return (
      <EmptyState icon={SearchX} title="No results">
        {filtered ? "Try other words, or loosen the filters." : "Try other words. Ignored files are not searched."}
      </EmptyState>
    );
  }

  return (
    <SidePane
      title="Search"
      actions={
        activity === "searching" ? (
          <IconButton icon={CircleStop} size={14} label="Stop searching" onClick={() => search.stop()} />
        ) : (
          form.query !== "" && <IconButton icon={RotateCw} size={14} label="Refresh" onClick={() => search.restart()} />
        )
      }
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: The keys of its controls. */}
      <div ref={view} className={styles.view} onKeyDown={onKeyDown}>
        <SearchFields
          form={form}
          invalid={error?.code === "bad_request"}
          replaceAll={
            <IconButton
              icon={ReplaceAll}
              label="Replace all"
              keysOf="search.replaceAll"
              disabled={!canReplace}
              onClick={() => setConfirming(true)}
            />
          }
        />
        <p className={styles.summary} role="status" aria-busy={activity === "searching" || activity === "replacing"}>
          {found && `${amountIn(files)}${cut ? ". There are more: narrow the search." : ""}`}
          {found && activity !== "idle" && <Spinner size={12} />}
        </p>
        {body()}
      </div>
      {confirming && found && (
        <Dialog
          open
          onClose={() => setConfirming(false)}
          title={`Replace ${amountIn(files)}?`}
          description={`Each file is saved, unless it already has unsaved text.${cut ? " Results beyond these stay as they are." : ""}`}
          footer={
            <>
              <Button variant="ghost" onClick={() => setConfirming(false)}>
                Cancel
              </Button>
              <Button variant="primary" onClick={replaceAll} data-autofocus>
                Replace
              </Button>
            </>
          }
        />
      )}
    </SidePane>
  );
}
