import { ChevronsDown, ChevronsUp, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { ProblemsView, ReferencesView, useHasReferences, useProblemCount } from "../features/language";
import { JobsView, TerminalTabs, TerminalView } from "../features/terminal";
import { Badge } from "../kit/Badge";
import { IconButton } from "../kit/Button";
import { grouped } from "../kit/format";
import styles from "./BottomPanel.module.css";
import { Boundary } from "./Boundary";
import type { TabActions } from "./centre/actions";
import { changeLayout, type Layout, type PanelView, panelShows } from "./layout";
import type { PanelModel } from "./usePanel";

const VIEWS: [PanelView, string][] = [
  ["terminal", "Terminal"],
  ["problems", "Problems"],
  ["jobs", "Jobs"],
  ["references", "References"],
];

interface BottomPanelProps {
  workspace: string;
  layout: Layout;
  model: PanelModel;
  onOpenFile: TabActions["openFile"];
}

export function BottomPanel({ workspace, layout, model, onOpenFile }: BottomPanelProps): ReactNode {
  const { terminals, jobs } = model;
  const { panelView, panelTall } = layout;
  const shown = panelShows(layout) ? panelView : null;
  const id = useId();
  const hasReferences = useHasReferences();
  const views = VIEWS.filter(([view]) => view !== "references" || hasReferences || view === panelView);
  const counts: Partial<Record<PanelView, number>> = { problems: useProblemCount(), jobs: jobs.running.length };
  // A view loads when it is first shown, and stays.
  const [loaded, setLoaded] = useState<PanelView[]>([]);
  if (shown && !loaded.includes(shown)) setLoaded([...loaded, shown]);
  if (loaded.length === 0) return null;

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && views.at((views.findIndex(([view]) => view === panelView) + step) % views.length)?.[0];
    if (!next) return;
    changeLayout({ panelView: next });
    document.getElementById(`${id}-${next}`)?.focus();
  }

  function toggleHeight(): void {
    changeLayout({ panelTall: !panelTall });
    // What is typed next is meant for the view. From this button, letters would reach the review's keys.
    model.show(panelView);
  }

  const layer = (view: PanelView, name: string, content: ReactNode): ReactNode =>
    loaded.includes(view) && (
      <div className={styles.layer} inert={view !== panelView}>
        <Boundary name={name}>{content}</Boundary>
      </div>
    );

  return (
    <section className={styles.panel} aria-label="Panel" data-bottom-panel>
      <div className={styles.header}>
        <div className={styles.views} role="tablist" aria-label="Views of the panel" onKeyDown={onKeyDown}>
          {views.map(([view, title]) => (
            <button
              key={view}
              id={`${id}-${view}`}
              type="button"
              role="tab"
              className={styles.view}
              tabIndex={view === panelView ? 0 : -1}
              aria-selected={view === panelView}
              aria-controls={id}
              onClick={() => model.show(view)}
            >
              {title}
              {Boolean(counts[view]) && <Badge>{grouped(counts[view] ?? 0)}</Badge>}
            </button>
          ))}
        </div>
        {panelView === "terminal" && <TerminalTabs terminals={terminals} />}
        <IconButton
          icon={panelTall ? ChevronsDown : ChevronsUp}
          label={panelTall ? "Restore the panel's size" : "Maximise the panel"}
          onClick={toggleHeight}
        />
        <IconButton icon={X} label="Hide the panel" keysOf="view.panel" onClick={model.hide} />
      </div>
      <div
        ref={model.room}
        id={id}
        className={styles.layers}
        role="tabpanel"
        tabIndex={-1}
        data-terminal={panelView === "terminal" ? "" : undefined}
        aria-labelledby={`${id}-${panelView}`}
      >
        {layer(
          "terminal",
          "The terminal",
          <TerminalView terminals={terminals} shown={shown === "terminal"} onOpenFile={onOpenFile} />,
        )}
        {layer("problems", "The list of problems", <ProblemsView workspace={workspace} shown={shown === "problems"} />)}
        {layer("references", "The list of references", <ReferencesView />)}
        {layer(
          "jobs",
          "The list of jobs",
          <JobsView {...{ workspace, jobs, onOpenFile }} shown={shown === "jobs"} reveal={model.jobReveal} />,
        )}
      </div>
    </section>
  );
}
