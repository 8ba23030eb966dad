import { Bot, CircleCheck, ListFilter } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from "react";
import type { CodeProblem, FileProblems } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { Button } from "../../../kit/Button";
import { isPressed } from "../../../kit/bindings";
import { FileIcon } from "../../../kit/FileIcon";
import { TextInput } from "../../../kit/fields";
import { baseName, countOf, grouped, parentPath } from "../../../kit/format";
import { Segmented } from "../../../kit/Segmented";
import { EmptyState, ErrorState, Loading } from "../../../kit/states";
import { showError } from "../../../kit/toast";
import { WorktreeBadge } from "../../../kit/WorktreeBadge";
import { placeInWorktree } from "../../../kit/worktrees";
import { comparePositions, placeOf } from "../documents/positions";
import { host } from "../host";
import { useServers } from "../servers/store";
import { Tree, type TreeNode } from "../Tree";
import styles from "../Tree.module.css";
import { fixAllWithAgent, fixWithAgent } from "./fix";
import { SeverityIcon } from "./SeverityIcon";
import { isListed, useProblems } from "./store";
import { originOf, SEVERITY_NAMES } from "./words";

const RANKS = { error: 0, warning: 1, information: 2, hint: 3 };
const SCOPES = [
  { value: "all", label: "All" },
  { value: "errors", label: "Errors" },
] as const;

/** A file's row has all its problems, and a problem's row has `problem` too. */
interface Item {
  path: string;
  problems: CodeProblem[];
  problem?: CodeProblem;
}

function problemNode(path: string, problem: CodeProblem, index: number): TreeNode<Item> {
  const { start } = problem.range;
  return {
    key: `${path}\0${index}`,
    item: { path, problems: [problem], problem },
    label: `${SEVERITY_NAMES[problem.severity]}: ${problem.message}, line ${start.line + 1}`,
    place: placeOf(path, start),
  };
}

/** Files with errors come first, and so do errors in a file. */
function group(files: Iterable<FileProblems>, filter: string, errorsOnly: boolean): TreeNode<Item>[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const rank = (problem?: CodeProblem): number => RANKS[problem?.severity ?? "hint"];
  function fits(path: string, problem: CodeProblem): boolean {
    if (errorsOnly ? problem.severity !== "error" : !isListed(problem)) return false;
    return words.every((word) => `${path} ${problem.message} ${originOf(problem)}`.toLowerCase().includes(word));
  }
  return [...files]
    .map(({ path, problems }) => ({
      path,
      problems: problems
        .filter((problem) => fits(path, problem))
        .sort((first, second) => rank(first) - rank(second) || comparePositions(first.range.start, second.range.start)),
    }))
    .filter(({ problems }) => problems.length > 0)
    .sort((first, second) => rank(first.problems[0]) - rank(second.problems[0]) || (first.path < second.path ? -1 : 1))
    .map((item) => ({
      key: item.path,
      item,
      label: `${item.path}, ${countOf(item.problems.length, "problem")}`,
      children: item.problems.map((problem, index) => problemNode(item.path, problem, index)),
    }));
}

const fix = ({ path, problems }: Item): void => void fixWithAgent(path, problems).catch(showError);

export function ProblemsView({ shown }: { workspace: string; shown: boolean }): ReactNode {
  const byPath = useProblems((problems) => (shown ? problems.byPath : null));
  const failure = useProblems((problems) => problems.failure);
  const fixable = useProblems(({ errors, warnings }) => errors + warnings > 0);
  const listed = useProblems((problems) => problems.listed > 0);
  const [filter, setFilter] = useState("");
  const [scope, setScope] = useState<"all" | "errors">("all");
  const view = useRef<HTMLDivElement>(null);
  const deferred = useDeferredValue(filter);
  const nodes = useMemo(() => group(byPath?.values() ?? [], deferred, scope === "errors"), [byPath, deferred, scope]);

  function clearFilter(): void {
    setFilter("");
    setScope("all");
  }

  let empty: ReactNode = <NoProblems />;
  if (failure) empty = <ErrorState error={failure} onRetry={useProblems.getState().reload} />;
  else if (!byPath) empty = shown && <Loading />;
  else if (listed) {
    const action = <Button onClick={clearFilter}>Show all</Button>;
    empty = <EmptyState icon={ListFilter} title="No problem matches" action={action} />;
  }

  return (
    <div ref={view} className={styles.view}>
      {(listed || filter !== "") && (
        <div className={styles.bar}>
          <TextInput
            className={styles.filter}
            aria-label="Filter the problems"
            placeholder="Filter by text or file"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            onKeyDown={({ key }) =>
              key === "ArrowDown" && view.current?.querySelector<HTMLElement>("[role=tree]")?.focus()
            }
          />
          <Segmented label="Severity" value={scope} options={SCOPES} onChange={setScope} />
          <Button variant="ghost" icon={Bot} disabled={!fixable} onClick={() => fixAllWithAgent().catch(showError)}>
            Fix all with agent
          </Button>
        </div>
      )}
      <Tree
        label="Problems"
        nodes={nodes}
        empty={empty}
        onKeyDown={(event, item) => {
          if (!isPressed("code.actions", event)) return;
          event.preventDefault();
          fix(item);
        }}
      >
        {(item) => <Row item={item} />}
      </Tree>
    </div>
  );
}

function Row({ item }: { item: Item }): ReactNode {
  const { path, problems, problem } = item;
  return (
    <>
      {problem ? (
        <>
          <SeverityIcon severity={problem.severity} />
          <span className={styles.text}>{problem.message.slice(0, 500).replace(/\s+/g, " ")}</span>
          <span className={styles.origin}>{originOf(problem)}</span>
          <span className={styles.aside}>
            {problem.range.start.line + 1}:{problem.range.start.character + 1}
          </span>
        </>
      ) : (
        <>
          <FileIcon path={path} />
          <span className={styles.text}>{baseName(path)}</span>
          <span className={styles.detail}>{parentPath(placeInWorktree(path)?.path ?? path)}</span>
          <WorktreeBadge path={path} />
          <Badge>{grouped(problems.length)}</Badge>
        </>
      )}
      <Button
        variant="ghost"
        icon={Bot}
        keysOf="code.actions"
        className={styles.action}
        tabIndex={-1}
        onClick={() => fix(item)}
      >
        Fix with agent
      </Button>
    </>
  );
}

/** That nothing is wrong differs from that nothing has looked. */
function NoProblems(): ReactNode {
  const checking = useServers(({ list }) => list?.some(({ state }) => state === "running"));
  if (checking) {
    return (
      <EmptyState icon={CircleCheck} title="No problems">
        Most servers check only the files that are open.
      </EmptyState>
    );
  }
  const action = <Button onClick={() => host.current?.onOpenSettings()}>Language servers</Button>;
  return (
    <EmptyState title="No language server is running" action={action}>
      One starts when you open a file of its language in a trusted folder.
    </EmptyState>
  );
}
