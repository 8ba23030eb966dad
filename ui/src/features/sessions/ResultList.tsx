import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { RecordHit } from "../../api";
import { Button } from "../../kit/Button";
import { formatAge } from "../../kit/format";
import { EmptyState, ErrorState, Loading } from "../../kit/states";
import { HitIcon, placeOf, Snippet, sourceOf } from "./hits";
import { RowList } from "./RowList";
import styles from "./RowList.module.css";
import { SessionSummary } from "./SessionSummary";
import type { Result, Results } from "./useResults";

const ROOM = 23;

export interface ResultListProps {
  workspace: string;
  results: Results;
  /** Searches every workspace. Null when that is done already. */
  onWiden: (() => void) | null;
}

function tooltipOf(result: Result): string {
  if ("session" in result) return result.session.title;
  const { snippet, title, round, workspace } = result.hit;
  return `${snippet}\n\n${placeOf(result.hit)}, round ${round} of “${title}”\n${workspace}`;
}

export function ResultList({ workspace, results, onWiden }: ResultListProps): ReactNode {
  const { items, error, behind, next } = results;
  if (error) return <ErrorState error={error} onRetry={results.reload} />;
  if (items.length === 0 && behind) return <Loading label="Searching…" />;
  if (items.length === 0) {
    const action = onWiden && <Button onClick={onWiden}>Search all workspaces</Button>;
    return (
      <EmptyState icon={SearchX} title="Nothing matches" action={action}>
        The text is looked for just as it is written, in messages, arguments and results.
      </EmptyState>
    );
  }
  return (
    <RowList
      key={results.text}
      label="Found in the history"
      items={items}
      keyOf={({ key }) => key}
      selected={results.opened}
      readMore={next === null ? undefined : results.readMore}
      tooltipOf={tooltipOf}
      onChoose={results.open}
    >
      {(result) =>
        "hit" in result ? <Hit hit={result.hit} workspace={workspace} /> : <SessionSummary session={result.session} />
      }
    </RowList>
  );
}

function Hit({ hit, workspace }: { hit: RecordHit; workspace: string }): ReactNode {
  return (
    <>
      <HitIcon hit={hit} />
      <div className={styles.words}>
        <div className={styles.snippet} data-place={hit.place}>
          <Snippet hit={hit} room={ROOM} />
        </div>
        <div className={styles.facts}>
          <span className={styles.title}>{sourceOf(hit, workspace)}</span>
          <span className={styles.when}>{formatAge(hit.time)}</span>
        </div>
      </div>
    </>
  );
}
