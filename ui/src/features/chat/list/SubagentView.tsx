import { Bot, Check, CircleStop, FolderGit2 } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { Button, IconButton } from "../../../kit/Button";
import { countOf, shortCount } from "../../../kit/format";
import { Loading } from "../../../kit/states";
import { WorktreeBadge } from "../../../kit/WorktreeBadge";
import { type Actions, ActionsContext, useActions } from "../actions";
import { Approval } from "../calls/Approval";
import { Running } from "../calls/CallOutcome";
import line from "../calls/CallView.module.css";
import { delegatedTask, wantsWorktree } from "../calls/describe";
import { InFolder } from "../InFolder";
import { Problem } from "../Problem";
import { type Call, latestRound, type Pending, type Subagent, totalUsage } from "../transcript/transcript";
import { isSpent } from "../transcript/usage";
import { usePast } from "../transcript/usePast";
import { useSession } from "../transcript/useSession";
import { UsageLine } from "../usage/UsageLine";
import { toRows } from "./rows";
import { isStep, type RowState, StepView } from "./StepView";
import styles from "./SubagentView.module.css";
import { arriveAt } from "./sought";
import { stopSubagent } from "./stopSubagent";

/** Its steps are one row of the list, so only so many are drawn at a time. */
const STEPS = { glimpse: 5, page: 100 };

const ENDINGS = { cancelled: "stopped", interrupted: "interrupted", limit: "reached a limit", error: "failed" };

export interface SubagentViewProps extends RowState {
  entry: Call;
  subagent: Subagent;
  /** A question of its own waits in the parent's round. */
  asking: boolean;
}

/** It shows its latest steps while it runs, and folds when it has ended, unless it failed. */
export function SubagentView({ entry, subagent, asking, ...state }: SubagentViewProps): ReactNode {
  const { agent, end } = subagent;
  const { moment } = useActions();
  const task = useMemo(() => delegatedTask(entry), [entry]);
  const apart = useMemo(() => wantsWorktree(entry), [entry]);
  const toggled = state.toggles.get(entry.key);
  const open = toggled ?? (!end || end.stop === "error");
  const label = `Subagent ${agent}: ${task.slice(0, 200)}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div role="group" aria-label={label}>
      <div className={line.line}>
        <button
          type="button"
          className={line.toggle}
          aria-label={label}
          aria-expanded={open}
          onClick={() => state.onToggle(entry.key, !open)}
        >
          <Bot size={14} aria-hidden />
          {agent}
        </button>
        <span className={line.words}>{task.slice(0, 300)}</span>
        <span className={line.outcome}>
          {apart && <FolderGit2 size={12} role="img" aria-label="In a worktree of its own" />}
          {asking ? <span className={line.asking}>needs approval</span> : <Standing subagent={subagent} />}
        </span>
        {!end && moment === null && (
          <IconButton
            className={styles.stop}
            icon={CircleStop}
            size={14}
            label="Stop this subagent"
            onClick={() => stopSubagent(subagent)}
          />
        )}
      </div>
      {open && <Work subagent={subagent} task={task} apart={apart} asked={toggled === true} {...state} />}
    </div>
  );
}

function Standing({ subagent: { end, startedAt } }: { subagent: Subagent }): ReactNode {
  if (!end) return <Running since={startedAt} />;
  return (
    <>
      {end.stop === "done" ? (
        <Check className={line.succeeded} size={14} role="img" aria-label="Succeeded" />
      ) : (
        <span className={end.stop === "error" ? line.failed : undefined}>{ENDINGS[end.stop]}</span>
      )}
      {isSpent(end.usage) && <span>{shortCount(end.usage.input_tokens + end.usage.output_tokens)} tokens</span>}
    </>
  );
}

function Work({
  subagent,
  task,
  apart,
  asked,
  sought,
  ...state
}: { subagent: Subagent; task: string; apart: boolean; asked: boolean } & RowState): ReactNode {
  const { session } = subagent;
  const parent = useActions();
  const { transcript: present, log, error, reload } = useSession(session);
  const past = usePast(log, present && parent.moment);
  const transcript = past ?? present;
  const [pages, setPages] = useState(0);
  const steps = useMemo(
    () => (transcript ? toRows(transcript, new Map(), past !== null).filter(isStep) : []),
    [transcript, past],
  );
  const target = sought && steps.findLast((step) => step.kind === "call" && step.call.call.id === sought.call);
  const needed = target ? steps.length - steps.indexOf(target) : 0;
  const shown = steps.slice(-(Math.max(asked ? STEPS.page : STEPS.glimpse, needed) + pages * STEPS.page));
  const earlier = steps.length - shown.length;
  const round = transcript && latestRound(transcript);
  const usage = transcript && totalUsage(transcript);
  const actions: Actions = {
    ...parent,
    stop: () => stopSubagent(subagent),
    showOriginal: (id, title) => parent.showOriginal(id, title, session),
  };

  const work = useRef<HTMLDivElement>(null);
  const targetKey = target && `${session}-${target.key}`;
  const arrive = useEffectEvent((key: string) => {
    state.onToggle(key, true);
    arriveAt(work.current?.querySelector("[data-sought=true]") ?? null);
  });
  useEffect(() => {
    if (sought && targetKey) arrive(targetKey);
  }, [sought, targetKey]);

  return (
    <div ref={work} className={styles.work}>
      {asked && <p className={styles.task}>{task}</p>}
      {subagent.background && !subagent.end && <p className={styles.remark}>In the background</p>}
      {apart && <WorktreeBadge path={round?.setup?.worktree} />}
      {!transcript && !error && <Loading />}
      {earlier > 0 && (
        <button type="button" className={styles.earlier} onClick={() => setPages(pages + 1)}>
          Show {countOf(Math.min(earlier, STEPS.page), "earlier step")}
        </button>
      )}
      <ActionsContext value={actions}>
        {shown.map((step) => (
          <div key={step.key} data-sought={step === target || undefined}>
            <InFolder folder={step.folder}>
              <StepView row={{ ...step, key: `${session}-${step.key}` }} nested {...state} />
            </InFolder>
          </div>
        ))}
      </ActionsContext>
      {round?.end?.error && round.end.stop !== "cancelled" && <Problem error={round.end.error} />}
      {error && (
        <Problem error={error}>
          <Button onClick={reload}>Load its steps again</Button>
        </Problem>
      )}
      {round && isSpent(usage) && <UsageLine usage={usage} model={round.model} />}
    </div>
  );
}

export function RelayedApproval({ pending, asker }: { pending: Pending; asker: Call | null }): ReactNode {
  const name = asker?.subagent ? `Subagent ${asker.subagent.agent}: ${delegatedTask(asker)}` : "A subagent asks";
  return <Approval call={pending.call} request={pending.request} asker={name} />;
}
