import { Ban, CircleAlert, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { SavedConnection, StatementResult } from "../../../api";
import { Button } from "../../../kit/Button";
import { countOf } from "../../../kit/format";
import { WayTo } from "../../../kit/KeysHint";
import { Sentence } from "../../../kit/Sentence";
import { EmptyState, Loading } from "../../../kit/states";
import { askToExport } from "../export/request";
import { OtherStaged, ResultGrid } from "../table";
import { formatDuration } from "../words";
import { type Console, changeConsole, FIRST_ROWS, MOST_ROWS, type Outcome, repeat, type Target } from "./consoles";
import { faultOf, lineAndColumn } from "./places";
import { planText } from "./plan";
import styles from "./Results.module.css";
import { StatementList, summaryOf } from "./StatementList";

const MOST_NOTICES = 1000;

interface ResultsProps {
  target: Target;
  title: string;
  connection: SavedConnection;
  state: Console;
  active: boolean;
  onGoToFault(result: StatementResult): void;
}

export function Results(props: ResultsProps): ReactNode {
  const { target, connection, state } = props;
  const { outcome, running } = state;
  const result = outcome?.results[outcome.shown];
  return (
    <section className={styles.results} aria-label="Results" aria-busy={running !== null}>
      {outcome && outcome.results.length > 1 && (
        <StatementList
          outcome={outcome}
          onShow={(shown) => changeConsole(target.console, { outcome: { ...outcome, shown } })}
        />
      )}
      {result && result.notices.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: Many notices scroll by keyboard.
        <pre className={styles.notices} role="log" aria-label="Notices" tabIndex={0}>
          {result.notices.slice(0, MOST_NOTICES).join("\n")}
        </pre>
      )}
      <div className={styles.result}>
        {outcome && result ? (
          <Result {...props} outcome={outcome} result={result} />
        ) : running ? (
          <Loading label="Running…" />
        ) : (
          <EmptyState title={outcome ? "There is no statement to run" : "Results appear here"}>
            <WayTo id="query.run" /> runs the selection or the statement at the cursor, and <WayTo id="query.all" />{" "}
            runs all.
          </EmptyState>
        )}
      </div>
      <OtherStaged
        workspace={target.workspace}
        tab={target.console}
        connection={connection}
        shown={result?.source ?? null}
      />
    </section>
  );
}

function Result(props: ResultsProps & { outcome: Outcome; result: Outcome["results"][number] }): ReactNode {
  const { target, title, connection, state, active, outcome, result, onGoToFault } = props;
  const { request, skipped, shown } = outcome;
  const { error, columns, verb, milliseconds } = result;
  const sql = request.sql.slice(result.from, result.to);

  if (error) {
    const cancelled = error.code === "cancelled";
    const Icon = cancelled ? Ban : CircleAlert;
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: A long message scrolls by keyboard.
      <div className={styles.message} data-state={cancelled ? "cancelled" : "failed"} role="alert" tabIndex={0}>
        <Icon size={14} aria-hidden />
        <div>
          <p className={styles.headline}>{error.message}</p>
          <p>
            <Sentence>{error.hint}</Sentence>
          </p>
          {skipped > 0 && <p>{countOf(skipped, "statement")} after it did not run.</p>}
          {!cancelled && !request.generated && (
            <Button onClick={() => onGoToFault(result)}>
              {lineAndColumn(request.sql, faultOf(request.sql, result).from)}
            </Button>
          )}
        </div>
      </div>
    );
  }
  if (columns.length === 0) {
    return (
      <div className={styles.message} data-state="done" role="status">
        <CircleCheck size={14} aria-hidden />
        <div>
          <p className={styles.headline}>{summaryOf(result)}</p>
          <p>
            {verb} · {formatDuration(milliseconds)}
          </p>
        </div>
      </div>
    );
  }
  const plan = request.explain || verb === "EXPLAIN" ? planText(result) : null;
  if (plan !== null) {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Long lines scroll by keyboard.
      <section className={styles.plan} aria-label="Plan" tabIndex={0}>
        <pre>{plan || "The database has no plan to show for this statement."}</pre>
      </section>
    );
  }

  const again = result.repeatable && !request.explain;
  const limit = result.limit ?? FIRST_ROWS;
  // Fewer rows than were asked for filled the run's bytes, and a greater limit would give the same.
  const canGrow =
    again && result.more && limit < MOST_ROWS && (result.limit === undefined || result.rows.length >= limit);
  const name = result.source?.name ?? title;
  return (
    <ResultGrid
      key={sql}
      workspace={target.workspace}
      tab={target.console}
      connection={connection}
      result={result}
      active={active}
      busy={state.running !== null}
      readOnly={state.transaction === "none" ? undefined : "No edits during a transaction."}
      onMore={canGrow ? () => repeat(target, shown, true) : undefined}
      onExport={
        again ? () => askToExport({ connection: connection.id, console: target.console, name, sql }) : undefined
      }
      onApplied={() => repeat(target, shown, false)}
    />
  );
}
