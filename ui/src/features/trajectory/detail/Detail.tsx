import { type ReactNode, useState } from "react";
import { call, type HitPlace, type RoundSummary, type Step, type StepDetail } from "../../../api";
import { useCommands } from "../../../kit/commands";
import { Segmented } from "../../../kit/Segmented";
import { ErrorState, Loading } from "../../../kit/states";
import type { TrajectorySpot } from "../../../kit/trajectory";
import { useJobOutput } from "../../../kit/useJobOutput";
import { hasChanges, statusOf } from "../steps";
import { useLatest } from "../useLatest";
import { Arguments } from "./Arguments";
import { Attachments } from "./Attachments";
import styles from "./Detail.module.css";
import { Facts } from "./Facts";
import { FileBrowser } from "./FileBrowser";
import { FilesAtStep } from "./FilesAtStep";
import { Page } from "./Page";
import { Result } from "./Result";
import { RoundFiles } from "./RoundFiles";
import { Sent } from "./Sent";
import { Words } from "./Words";

const PARTS = {
  change: "Change",
  text: "Text",
  arguments: "Arguments",
  result: "Result",
  files: "Files at this step",
  sent: "Sent",
};
type Part = keyof typeof PARTS;

const PART_OF_HIT: Record<HitPlace, Part> = { message: "text", arguments: "arguments", result: "result" };

interface Props {
  session: string;
  step: Step;
  round: RoundSummary | undefined;
  /** Text to mark. */
  sought: string;
  found: TrajectorySpot["found"];
  shown: boolean;
  opensFiles: boolean;
  actions: ReactNode;
  /** The user has chosen a part that shows files. */
  onShowFiles(): void;
}

function partsOf(step: Step): Part[] {
  const own: Part[] = step.kind === "call" ? ["arguments", "result"] : [step.kind === "typed" ? "result" : "text"];
  const sent = ["prompt", "message", "reply", "call"].includes(step.kind);
  return [...(hasChanges(step) ? ["change" as const] : []), ...own, "files", ...(sent ? ["sent" as const] : [])];
}

/** What a command printed says more than what it wrote, and one that waits has only its arguments. */
function firstPartOf(step: Step): Part {
  if (hasChanges(step) && step.call_kind !== "command" && step.kind !== "typed") return "change";
  if (step.kind !== "call" && step.kind !== "typed") return "text";
  return statusOf(step) === "waiting" ? "arguments" : "result";
}

export function Detail(props: Props): ReactNode {
  const { session, step, found, opensFiles } = props;
  const [preferred, setPreferred] = useState<Part | null>(null);
  const [answered, setAnswered] = useState<Props["found"]>();
  const [path, setPath] = useState<string | null>(null);
  const parts = partsOf(step);
  // The user's choice lasts from step to step. A hit's part is shown for its own step alone.
  const wanted = found && found !== answered ? PART_OF_HIT[found.place] : preferred;
  const part = wanted && parts.includes(wanted) ? wanted : firstPartOf(step);

  function choose(next: Part): void {
    setAnswered(found);
    setPreferred(next);
    if (next === "files" || next === "change") props.onShowFiles();
  }

  const commands = parts.map((value) => ({
    id: `trajectory.part.${value}`,
    title: `Trajectory: Show ${value === "sent" ? "What the Model Was Sent" : `the Step's ${value === "files" ? "Files" : PARTS[value]}`}`,
    run: () => choose(value),
  }));
  useCommands(props.shown ? commands : []);

  const browsing = { session, step, path, opensFiles, onChoose: setPath };
  let content = <Recorded {...props} part={part} />;
  if (part === "change") content = <FileBrowser {...browsing} files={step.files ?? []} more={step.more_files ?? 0} />;
  if (part === "files") content = <FilesAtStep {...browsing} />;
  if (part === "sent") content = <Sent session={session} step={step} />;

  return (
    <section className={styles.detail} aria-label="Step">
      <div className={styles.header}>
        <Segmented
          label="Part of the step"
          value={part}
          options={parts.map((value) => ({ value, label: PARTS[value] }))}
          onChange={choose}
        />
        {props.actions}
      </div>
      {content}
    </section>
  );
}

/** The parts that the step's own events have. */
function Recorded({ session, step, round, sought, found, part }: Props & { part: Part }): ReactNode {
  // A running step is a new object whenever the session has news.
  const version = step.outcome ? step.moment : step;
  const read = async (): Promise<StepDetail> => call("trajectory.step", { session, step: step.id });
  const { value, error, current, reload } = useLatest(step.id, version, read);
  const typed = value?.events.find((event) => event.type === "typed_start");
  // A typed command's output is in the record only once it has ended.
  const live = useJobOutput(value?.step.outcome ? null : (typed?.job ?? null));
  const [settled, setSettled] = useState(part);
  if (current && settled !== part) setSettled(part);
  if (!value) return error && current ? <ErrorState error={error} onRetry={reload} /> : <Loading />;

  // Until the next step arrives, the one before stays as it was.
  const drawn = current ? part : settled;
  const isHit = current && found?.place === "result" && found.text === sought;
  const growing = drawn === "result" && statusOf(value.step) === "running";
  return (
    <Page key={`${value.step.id} ${drawn}`} label={PARTS[drawn]} stale={!current} sought={sought} growing={growing}>
      <Facts step={value.step} round={round} events={value.events} />
      {drawn === "arguments" && <Arguments events={value.events} />}
      {drawn === "result" && <Result session={session} detail={value} sought={sought} isHit={isHit} live={live} />}
      {drawn === "text" && (
        <>
          <Words detail={value} />
          <Attachments events={value.events} sought={sought} />
          {value.step.kind === "prompt" && !value.step.parent && round?.round === value.step.round && (
            <RoundFiles round={round} sought={sought} />
          )}
        </>
      )}
    </Page>
  );
}
