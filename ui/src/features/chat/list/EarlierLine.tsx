import { type ReactNode, type RefObject, useEffect } from "react";
import { Button } from "../../../kit/Button";
import { Spinner } from "../../../kit/states";
import type { Earlier } from "../transcript/useSession";
import styles from "./Conversation.module.css";

/** The next page is asked for this many pixels before the top, so that scrolling seldom has to wait. */
const AHEAD = 1500;

export interface EarlierLineProps {
  earlier: Earlier;
  scroller: RefObject<HTMLElement | null>;
  /** Where the list means to be. The element may follow a moment later. */
  offset: number;
}

/** The top of a conversation whose first rounds are not loaded. Coming near it loads them. */
export function EarlierLine({ earlier: { error, load }, scroller, offset }: EarlierLineProps): ReactNode {
  useEffect(() => {
    const element = scroller.current;
    if (!error && element?.clientHeight && Math.max(offset, element.scrollTop) < AHEAD) load();
  });
  return (
    <div className={styles.earlier} role={error ? "alert" : undefined}>
      {!error && <Spinner />}
      <p title={error ? `${error.message} ${error.hint}` : undefined}>{error?.message ?? "Loading earlier rounds…"}</p>
      {error && <Button onClick={() => load()}>Load earlier rounds</Button>}
    </div>
  );
}
