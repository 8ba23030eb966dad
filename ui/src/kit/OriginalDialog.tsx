import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Button } from "./Button";
import { Coloured } from "./Coloured";
import { Dialog } from "./Dialog";
import styles from "./OriginalDialog.module.css";
import { ErrorState, Loading } from "./states";
import { terminalLines } from "./terminalText";
import { useAnswer } from "./useAnswer";

const PAGE_LINES = 1000;

export interface OriginalDialogProps {
  session: string;
  id: string;
  /** The call's line. */
  title: string;
  onClose(): void;
}

/** The whole of a result that the model was sent only part of. */
export function OriginalDialog({ session, id, title, onClose }: OriginalDialogProps): ReactNode {
  /** Where each page so far begins. A page of long lines has fewer, so the way back is remembered. */
  const [starts, setStarts] = useState([1]);
  const offset = starts.at(-1) ?? 1;
  const page = useAnswer("sessions.original", { session, id, offset, limit: PAGE_LINES });
  const shown = page.current && !page.error ? page.value : null;
  const text = useMemo(() => terminalLines(shown?.text ?? "").join("\n"), [shown]);
  const next = shown?.next;
  const last = shown && (next ?? offset + shown.text.replace(/\n$/, "").split("\n").length) - 1;

  return (
    <Dialog
      open
      wide
      onClose={onClose}
      title={title.slice(0, 200)}
      description="The full text. The model was sent a shorter one."
      footer={
        <>
          <p className={styles.lines} role="status">
            {last !== null && `Lines ${offset.toLocaleString("en-US")} to ${last.toLocaleString("en-US")}`}
          </p>
          <Button icon={ChevronLeft} disabled={starts.length === 1} onClick={() => setStarts(starts.slice(0, -1))}>
            Previous
          </Button>
          <Button icon={ChevronRight} disabled={next === null} onClick={() => next && setStarts([...starts, next])}>
            Next
          </Button>
        </>
      }
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section className={styles.page} aria-label="Full text" tabIndex={0} data-autofocus>
        {shown ? (
          <Coloured text={text} />
        ) : page.error ? (
          <ErrorState error={page.error} onRetry={page.reload} />
        ) : (
          <Loading />
        )}
      </section>
    </Dialog>
  );
}
