import { CirclePause, CircleStop, GitFork, Hammer, Pencil, Play, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Limit } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { Button, IconButton } from "../../../kit/Button";
import { Tooltip } from "../../../kit/Tooltip";
import { useActions } from "../actions";
import { Problem } from "../Problem";
import { MODES } from "../setup/modes";
import { asWritten, canResend } from "../transcript/prompts";
import type { Round } from "../transcript/transcript";
import styles from "./RoundParts.module.css";
import type { Named } from "./rows";
import { wayOn } from "./wayOn";

export function RoundRule({ round, named, abandoned }: { round: Round; named: Named; abandoned: boolean }): ReactNode {
  const { restore, fork, revise, moment } = useActions();
  const acts = !abandoned && moment === null;
  const { setup } = round;
  return (
    <div className={styles.rule}>
      <h3 title={round.scripted ? undefined : round.model}>Round {round.number}</h3>
      {round.scripted && <Badge title="The tour's script wrote these replies, not a model">Scripted</Badge>}
      {setup && named.mode && <Badge title={MODES[setup.mode].explanation}>{MODES[setup.mode].label} mode</Badge>}
      {setup && named.agent && <Badge title="The agent that ran this round">{setup.agent}</Badge>}
      <span className={styles.stroke} />
      {acts && round.origin === "prompt" && (
        <span className={styles.tools}>
          {canResend(round) && (
            <IconButton
              className={styles.tool}
              icon={Pencil}
              size={13}
              label={`Edit and resend round ${round.number}`}
              onClick={() => revise({ round: round.number, ...asWritten(round) })}
            />
          )}
          <IconButton
            className={styles.tool}
            icon={GitFork}
            size={13}
            label={`Fork before round ${round.number}`}
            onClick={(event) => event.detail < 2 && fork(round)}
          />
        </span>
      )}
      {acts && !round.inherited && (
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
  interrupted: "Interrupted: Belay closed before this round ended",
  error: "This round failed",
};

const LIMITS: Record<Limit, { reason: string; advice: string }> = {
  tool_rounds: {
    reason: "Paused at the limit of tool calls for one prompt",
    advice: "The work may not be finished.",
  },
  spending: {
    reason: "Paused at the spending limit",
    advice: "Continue allows as much again.",
  },
  loop: {
    reason: "Paused, as the same call kept failing",
    advice: "Say what to try instead, or go on.",
  },
};

/** Why a round ended early. Only the latest round offers a way on. */
export function RoundEnding({ round, latest }: { round: Round; latest: boolean }): ReactNode {
  const { send, sending, openSettings } = useActions();
  if (!round.end || round.end.stop === "done") return null;
  const { stop, error } = round.end;
  const limit = LIMITS[round.end.limit ?? "tool_rounds"];

  const way = latest ? wayOn(round) : null;
  const button = way && (
    <Button
      variant={stop === "limit" ? "primary" : "secondary"}
      icon={way.resumes ? Play : RotateCw}
      disabled={sending}
      onClick={() => send(way.prompt, way.attachments)}
    >
      {way.resumes ? "Continue" : "Try again"}
    </Button>
  );

  const Icon = stop === "limit" ? CirclePause : CircleStop;
  return (
    <div className={styles.ending}>
      {stop === "error" && error ? (
        <Problem error={error} onOpenSettings={latest ? openSettings : undefined}>
          {button}
        </Problem>
      ) : (
        <div className={styles.stopped}>
          <Icon size={14} aria-hidden />
          {stop === "limit" ? (
            <p>
              <span className={latest ? styles.reason : undefined}>{limit.reason}</span>{" "}
              {latest && <span className={styles.advice}>{limit.advice}</span>}
            </p>
          ) : (
            <p>{(stop !== "cancelled" && error?.message) || ENDINGS[stop]}</p>
          )}
          {button}
        </div>
      )}
    </div>
  );
}
