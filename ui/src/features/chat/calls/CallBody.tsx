import { type ReactNode, useState } from "react";
import type { Call } from "../transcript/transcript";
import { useHeld } from "../useHeld";
import { revealHidden } from "../wording";
import styles from "./CallBody.module.css";
import { type Description, hasFailed } from "./describe";
import { Output, Patch } from "./Output";

/** A subject longer than this may not have fitted on its line. */
const SHORT_SUBJECT = 24;

export interface CallBodyProps {
  entry: Call;
  description: Description;
  /** The user opened it. What opens by itself shows less. */
  asked: boolean;
  selected: boolean;
}

export function CallBody({ entry, description, asked, selected }: CallBodyProps): ReactNode {
  const [showsRaw, setShowsRaw] = useState(false);
  const { call, end } = entry;
  const { subject, parsed } = description;
  const isCommand = call.name === "run_shell";
  const patch = end?.detail.edit?.patch;
  const output = useHeld(end ? (end.detail.output ?? end.result) : entry.liveOutput, selected);
  const isMessage = end !== null && end.outcome !== "done" && end.detail.output === undefined;
  // A command that timed out has output and no exit code, and its result's first line says why.
  const cause =
    hasFailed(entry) && !isMessage && end?.detail.exit_code === undefined ? end?.result.split("\n")[0] : null;

  return (
    <div className={styles.body}>
      {isCommand && asked && (subject.length > SHORT_SUBJECT || subject.includes("\n")) && (
        <pre className={styles.command}>{revealHidden(subject)}</pre>
      )}
      {patch ? (
        <Patch patch={patch} />
      ) : isMessage ? (
        <Output text={output} keep="start" lines={12} />
      ) : output.trim() ? (
        <Output text={output} keep={isCommand ? "end" : "start"} lines={asked ? 30 : 8} />
      ) : (
        <p className={styles.remark}>{end || entry.phase === "dropped" ? "No output" : "No output yet"}</p>
      )}
      {cause && <p className={styles.remark}>{cause}</p>}
      {(asked || isMessage) && (
        <button type="button" className={styles.more} aria-expanded={showsRaw} onClick={() => setShowsRaw(!showsRaw)}>
          {showsRaw ? "Hide the arguments" : "Show the arguments"}
        </button>
      )}
      {showsRaw && <Output text={parsed ? JSON.stringify(parsed, null, 2) : call.arguments} keep="start" lines={30} />}
    </div>
  );
}
