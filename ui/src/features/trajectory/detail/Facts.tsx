import type { ReactNode } from "react";
import type { Event, RoundSummary, Step } from "../../../api";
import { summarise } from "../../../kit/usage";
import { duration } from "../../../kit/wording";
import { figuresOf } from "../rounds";
import { STATUS_NAMES, statusOf, toneOf } from "../steps";
import styles from "./Detail.module.css";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

interface Props {
  step: Step;
  round: RoundSummary | undefined;
  events: readonly Event[];
}

function approvalOf({ approval }: Step, events: readonly Event[]): string | null {
  if (!approval || approval.allowed === null) return null;
  const decision = events.findLast((event) => event.type === "approval_decided");
  const verb = decision?.answers?.length ? "answered" : approval.allowed ? "allowed" : "denied";
  return `${verb} after ${duration(approval.waited_ms)}${decision?.note ? `: “${decision.note}”` : ""}`;
}

/** When a step happened, how it ended, and what it cost. */
export function Facts({ step, round, events }: Props): ReactNode {
  const status = statusOf(step);
  const facts = [
    step.tool,
    step.exit_code !== undefined && `exit ${step.exit_code}`,
    step.exit_code === undefined && step.summary,
    step.duration_ms !== undefined && duration(step.duration_ms),
    approvalOf(step, events),
    TIME.format(step.time),
    step.usage && summarise(step.usage),
    ...(step.kind === "prompt" && !step.parent && round
      ? [round.model, `round ${round.round}: ${figuresOf(round)}`]
      : []),
  ].filter(Boolean);
  return (
    <p className={styles.facts}>
      {status && <b data-tone={toneOf(step)}>{STATUS_NAMES[status]}</b>}
      {status && " · "}
      {facts.join(" · ")}
    </p>
  );
}
