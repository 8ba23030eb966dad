import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import { type FormEvent, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Button } from "./Button";
import { Coloured } from "./Coloured";
import { Dialog } from "./Dialog";
import { TextInput } from "./fields";
import { grouped } from "./format";
import styles from "./OriginalDialog.module.css";
import { ErrorState, Loading } from "./states";
import { terminalLines } from "./terminalText";
import { useAnswer } from "./useAnswer";

const PAGE_LINES = 1000;

interface Place {
  offset: number;
  /** The line at which the page ends, when it is read from its end. */
  through?: number;
}

export interface OriginalDialogProps {
  session: string;
  id: string;
  /** The call's line. */
  title: string;
  onClose(): void;
}

/** The whole of a result that the model was sent only part of. */
export function OriginalDialog({ session, id, title, onClose }: OriginalDialogProps): ReactNode {
  const [{ offset, through }, setPlace] = useState<Place>({ offset: 1 });
  const [wantedLine, setWantedLine] = useState("");
  const scroller = useRef<HTMLElement>(null);
  const limit = through === undefined ? PAGE_LINES : through - offset + 1;
  const page = useAnswer("sessions.original", { session, id, offset, limit });
  const shown = page.current && !page.error ? page.value : null;
  const text = useMemo(() => terminalLines(shown?.text ?? "").join("\n"), [shown]);
  const lines = page.value?.lines ?? 0;
  const next = shown?.next;
  // A page of long lines has fewer, so one that must end at a line begins later.
  if (next && through !== undefined && next <= through) {
    setPlace({ offset: Math.max(offset + 1, through + 1 - (next - offset)), through });
  }

  useLayoutEffect(() => {
    if (shown) scroller.current?.scrollTo({ top: through === undefined ? 0 : scroller.current.scrollHeight });
  }, [shown, through]);

  const endAt = (line: number): void => setPlace({ offset: Math.max(1, line - PAGE_LINES + 1), through: line });

  function goToLine(event: FormEvent): void {
    event.preventDefault();
    const line = Number(wantedLine.replace(/\D/g, ""));
    if (line > 0 && lines > 0) setPlace({ offset: Math.min(line, lines) });
  }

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
            {shown && `Lines ${grouped(offset)} to ${grouped(next ? next - 1 : lines)} of ${grouped(lines)}`}
          </p>
          <form className={styles.goTo} onSubmit={goToLine}>
            <TextInput
              aria-label="Go to line"
              placeholder="Go to line"
              inputMode="numeric"
              value={wantedLine}
              onChange={(event) => setWantedLine(event.target.value)}
            />
          </form>
          <Button icon={ChevronFirst} disabled={offset === 1} onClick={() => setPlace({ offset: 1 })}>
            Start
          </Button>
          <Button icon={ChevronLeft} disabled={offset === 1} onClick={() => endAt(offset - 1)}>
            Previous
          </Button>
          <Button icon={ChevronRight} disabled={next === null} onClick={() => next && setPlace({ offset: next })}>
            Next
          </Button>
          <Button icon={ChevronLast} disabled={lines === 0} onClick={() => endAt(lines)}>
            End
          </Button>
        </>
      }
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section ref={scroller} className={styles.page} aria-label="Full text" tabIndex={0} data-autofocus>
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
