import { type ReactNode, useMemo, useState } from "react";
import type { StepDetail } from "../../../api";
import { OriginalDialog } from "../../../kit/OriginalDialog";
import { withoutColour } from "../../../kit/terminalText";
import type { JobOutput } from "../../../kit/useJobOutput";
import { revealHidden } from "../../../kit/wording";
import { isCommand, statusOf } from "../steps";
import styles from "./Detail.module.css";
import { Printed } from "./Printed";
import { holds } from "./sought";

interface Props {
  session: string;
  detail: StepDetail;
  sought: string;
  /** A search found the sought text in this result. */
  isHit: boolean;
  /** Of a typed command that has not ended. */
  live: JobOutput;
}

export function Result({ session, detail: { step, events }, sought, isHit, live }: Props): ReactNode {
  const [showsOriginal, setShowsOriginal] = useState(false);
  const [chosenAsSent, setAsSent] = useState<boolean | null>(null);
  const end = events.find((event) => event.type === "call_end");
  const typed = events.find((event) => event.type === "typed_end");
  const pieces = events.flatMap((event) => (event.type === "call_output" ? event.text : []));
  const output = end ? end.detail.output : (typed?.output ?? (pieces.join("") || live.text));
  const sent = end?.result ?? typed?.for_model ?? undefined;
  const inOutput = useMemo(() => holds(output && withoutColour(output), sought), [output, sought]);
  const inSent = holds(sent, sought);
  const asSent = chosenAsSent ?? (inSent && !inOutput);
  const text = (asSent ? sent : output) || sent;
  const { image, original } = end?.detail ?? {};
  const command = events.find((event) => event.type === "typed_start")?.text ?? step.subject;
  const status = statusOf(step);
  const soFar = live.lost ? "It is not running in this window." : "No output yet.";
  const silence = status === "waiting" ? "It has not begun." : status === "running" ? soFar : "There was no output.";

  return (
    <>
      {isCommand(step) && <pre className={styles.command}>{revealHidden(command)}</pre>}
      {((output && sent) || original) && (
        <p className={styles.links}>
          {output && sent && (
            <button type="button" onClick={() => setAsSent(!asSent)}>
              {asSent ? "Show it as it was printed" : "Show it as the model was sent it"}
            </button>
          )}
          {original && (
            <button type="button" onClick={() => setShowsOriginal(true)}>
              Show the full text
            </button>
          )}
          {original && isHit && !inOutput && !inSent && <span>What you looked for is only in the full text.</span>}
        </p>
      )}
      {text ? <Printed text={text} /> : <p className={styles.remark}>{silence}</p>}
      {image?.data && (
        <img className={styles.image} src={`data:${image.media_type};base64,${image.data}`} alt={step.subject} />
      )}
      {showsOriginal && original && (
        <OriginalDialog
          session={step.subagent ?? session}
          id={original}
          title={step.subject}
          onClose={() => setShowsOriginal(false)}
        />
      )}
    </>
  );
}
