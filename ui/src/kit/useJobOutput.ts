import { useEffect, useState } from "react";
import { followOutput } from "./followOutput";

/** A flood is drawn at this pace, whatever its own. */
const PAUSE_MS = 100;
const KEPT_LENGTH = 64 * 1024;

export interface JobOutput {
  /** The end of it, with its escape codes. */
  text: string;
  /** The job is another process's, or ended with an earlier one. */
  lost: boolean;
}

const NOTHING_YET: JobOutput = { text: "", lost: false };

export function useJobOutput(pid: number | null): JobOutput {
  const [output, setOutput] = useState({ ...NOTHING_YET, pid });

  useEffect(() => {
    if (pid === null) return;
    const decoder = new TextDecoder();
    let text = "";
    return followOutput(
      { pid },
      {
        write(bytes, { skipped }) {
          text = ((skipped > 0 ? "" : text) + decoder.decode(bytes, { stream: true })).slice(-KEPT_LENGTH);
          setOutput({ text, lost: false, pid });
          return new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
        },
        // A lost connection has its banner, and reading goes on when it is back.
        failed: (error) => setOutput({ text, lost: error?.code === "not_found", pid }),
      },
    ).stop;
  }, [pid]);

  return output.pid === pid ? output : NOTHING_YET;
}
