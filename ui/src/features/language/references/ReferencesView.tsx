import { ListX, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../../../kit/Badge";
import { IconButton } from "../../../kit/Button";
import { FileIcon } from "../../../kit/FileIcon";
import { baseName, parentPath } from "../../../kit/format";
import { WayTo } from "../../../kit/KeysHint";
import { EmptyState, ErrorState, Loading } from "../../../kit/states";
import { placeInWorktree } from "../../../kit/worktrees";
import { host } from "../host";
import { SymbolIcon } from "../symbols/SymbolIcon";
import { Tree, type TreeNode } from "../Tree";
import styles from "../Tree.module.css";
import { clearSearch, type Finding, useSearch } from "./store";

const NO_NODES: TreeNode<Finding>[] = [];

function close(): void {
  host.current?.onShowPanel("problems");
  clearSearch();
}

export function ReferencesView(): ReactNode {
  const { search } = useSearch();
  if (!search)
    return (
      <EmptyState title="No references">
        Use <WayTo id="code.references" /> on a name in the editor.
      </EmptyState>
    );
  const { findings, error, repeat } = search;
  const title = findings?.title ?? search.title;
  const nodes = findings?.nodes ?? NO_NODES;
  let empty: ReactNode = <Loading label="Searching…" />;
  if (error) empty = <ErrorState error={error} onRetry={repeat} />;
  else if (findings) empty = <EmptyState title="Nothing found">{search.none}</EmptyState>;
  return (
    <div className={styles.view}>
      <div className={styles.bar}>
        <span className={styles.text}>{title}</span>
        <span className={styles.detail}>{nodes.length > 0 && findings?.summary}</span>
        <span>
          <IconButton icon={RotateCw} size={14} label="Search again" onClick={repeat} />
          <IconButton
            icon={ListX}
            size={14}
            label={findings || error ? "Clear the results" : "Cancel"}
            onClick={close}
          />
        </span>
      </div>
      <Tree label={title} nodes={nodes} empty={empty} generation={search.id}>
        {(finding) => <Row finding={finding} />}
      </Tree>
    </div>
  );
}

function Row({ finding }: { finding: Finding }): ReactNode {
  switch (finding.type) {
    case "file":
      return (
        <>
          <FileIcon path={finding.path} />
          <span className={styles.text}>{baseName(finding.path)}</span>
          <span className={styles.detail}>{parentPath(placeInWorktree(finding.path)?.path ?? finding.path)}</span>
          <Badge>{finding.count}</Badge>
        </>
      );
    case "line":
      return (
        <>
          <span className={styles.number}>{finding.line}</span>
          <span className={styles.code}>
            {finding.before}
            <mark>{finding.match}</mark>
            {finding.after}
          </span>
        </>
      );
    case "symbol":
      return (
        <>
          <SymbolIcon kind={finding.kind} />
          <span className={styles.text}>{finding.name}</span>
          <span className={styles.detail}>{finding.where}</span>
          {finding.uses > 1 && <Badge>{finding.uses} uses</Badge>}
          {finding.byName && (
            <Badge tone="accent" title="Only the name matches: no scope, import or type shows that it is this symbol.">
              by name
            </Badge>
          )}
        </>
      );
  }
}
