import { CircleStop, Hammer, Play, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../../../kit/Badge";
import { Button } from "../../../kit/Button";
import { Tooltip } from "../../../kit/Tooltip";
import { useActions } from "../actions";
import { Problem } from "../Problem";
import { MODES } from "../setup/modes";
import { callsOf, type Round } from "../transcript/transcript";
import type { Disclosure } from "./Lines";
import styles from "./RoundParts.module.css";
import type { Named } from "./rows";

const CONTINUE_PROMPT = "Continue from where you stopped.";
const PROMPT_START = /^(?:[^\n]*\n){0,9}[^\n]*/;
const PROMPT_START_LENGTH = 700;

export function RoundRule({
  round,
  named,
  restorable,
}: {
  round: Round;
  named: Named;
  restorable: boolean;
}): ReactNode {
  const { restore } = useActions();
  const { setup } = round;
  return (
    <div className={styles.rule}>
      <h3 title={round.scripted ? undefined : round.model}>Round {round.number}</h3>
      {round.scripted && <Badge title="The tour's script wrote these replies, not a model">Scripted</Badge>}
      {setup && named.mode && <Badge title={MODES[setup.mode].explanation}>{MODES[setup.mode].label} mode</Badge>}
      {setup && named.agent && <Badge title="The agent that ran this round">{setup.agent}</Badge>}
      <span className={styles.stroke} />
      {restorable && (
        <Tooltip label="Take the conversation back to before this prompt">
          <button
            type="button"
            className={styles.link}
            aria-label={`Restore to before round ${round.number}`}
            onClick={() => restore(round.number)}
          >
            Restore
          </button>
        </Tooltip>
      )}
    </div>
  );
}

export function Prompt({ text, open, onToggle }: { text: string } & Disclosure): ReactNode {
  const start = PROMPT_START.exec(text.slice(0, PROMPT_START_LENGTH))?.[0] ?? text;
  const long = text.length - start.length > 80;
  return (
    <div className={styles.prompt}>
      <p>{long && !open ? `${start.trimEnd()}…` : text}</p>
      {long && (
        <button type="button" className={styles.link} aria-expanded={open} onClick={onToggle}>
          {open ? "Show less" : "Show the whole prompt"}
        </button>
      )}
    </div>
  );
}

export function PlanOffer(): ReactNode {
  const { carryOutPlan, sending } = useActions();
  return (
    <div className={styles.plan}>
      <Button variant="primary" icon={Hammer} disabled={sending} onClick={carryOutPlan}>
        Carry out the plan
      </Button>
      <p>in Build mode</p>
    </div>
  );
}

const ENDINGS = {
  cancelled: "Stopped",
  limit: "Paused at the limit of tool calls for one prompt",
  interrupted: "Interrupted: Belay closed before this round ended",
  error: "This round failed",
};

/** Why a round ended early. Only the latest round offers a way on. */
export function RoundEnding({ round, latest }: { round: Round; latest: boolean }): ReactNode {
  const { send, sending, openSettings } = useActions();
  if (!round.end || round.end.stop === "done") return null;
  const { stop, error } = round.end;

  // Asking again for work that is half done would have it done twice.
  const resumes = stop === "limit" || callsOf(round).some((call) => call.end || call.startedAt !== null);
  const wayOn = latest && stop !== "cancelled" && (
    <Button
      icon={resumes ? Play : RotateCw}
      disabled={sending}
      onClick={() => send(resumes ? CONTINUE_PROMPT : round.prompt)}
    >
      {resumes ? "Continue" : "Try again"}
    </Button>
  );

  return (
    <div className={styles.ending}>
      {stop === "error" && error ? (
        <Problem error={error} onOpenSettings={latest ? openSettings : undefined}>
          {wayOn}
        </Problem>
      ) : (
        <div className={styles.stopped}>
          <CircleStop size={14} aria-hidden />
          <p>{(stop !== "cancelled" && error?.message) || ENDINGS[stop]}</p>
          {wayOn}
        </div>
      )}
    </div>
  );
}
