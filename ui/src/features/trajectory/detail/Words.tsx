import { Fragment, type ReactNode } from "react";
import type { Event, StepDetail } from "../../../api";
import styles from "./Detail.module.css";
import { Printed } from "./Printed";

type Passage = [heading: string | null, text: string | null | undefined];

function written(text: string, expansion: string | undefined): Passage[] {
  return [
    [null, text],
    ["It stood for", expansion],
  ];
}

function passagesOf(event: Event): Passage[] {
  switch (event.type) {
    case "round_start":
      return written(event.prompt, event.expansion);
    case "message_delivered":
      return written(event.message.text, event.message.expansion);
    case "reply":
      return [
        [null, event.text],
        ["Reasoning", event.reasoning],
      ];
    case "model_told":
      return [["Belay told the model", event.text]];
    case "compacted":
      return [["The summary that replaced the earlier messages", event.summary]];
    case "warning":
      return [[null, event.message]];
    case "round_end":
      return [[null, event.error && `${event.error.message}\n${event.error.hint}`]];
    case "reviewed":
      return [["Files", event.paths.join("\n")]];
    case "checkpoint_restored":
      return [["Files that stayed changed", event.files_kept.join("\n")]];
    default:
      return [];
  }
}

/** A step that is no call, as it was written: Markdown is the chat's to draw. */
export function Words({ detail: { step, events } }: { detail: StepDetail }): ReactNode {
  const streamed = (part: "text" | "reasoning"): string =>
    events.flatMap((event) => (event.type === "reply_piece" ? event[part] : [])).join("");
  const all: Passage[] = [
    [null, streamed("text")],
    ["Reasoning", streamed("reasoning")],
    ...events.flatMap(passagesOf),
  ];
  const passages = all.filter(([, text]) => text);
  if (step.kind !== "reply" && passages.every(([heading]) => heading)) passages.unshift([null, step.subject]);
  const job = events.find((event) => event.type === "job_ended");
  const drawn = passages.map(([heading, text]) => (
    <Fragment key={heading}>
      {heading && <p className={styles.heading}>{heading}</p>}
      <p className={styles.words} data-words>
        {text}
      </p>
    </Fragment>
  ));
  return (
    <>
      {drawn}
      {job && <p className={styles.heading}>{job.output ? "Output" : "There was no output."}</p>}
      {job?.output && <Printed text={job.output} />}
    </>
  );
}
