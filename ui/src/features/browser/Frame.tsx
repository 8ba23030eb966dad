import { type ReactNode, useRef, useState } from "react";
import { useWindowEvent } from "../../kit/notices";
import styles from "./Browser.module.css";
import { useFrameHistory } from "./frameHistory";
import { leavePage } from "./pages";

/**
 * The page keeps its own origin, which its modules, cookies and storage need, and which is never Belay's. It cannot
 * navigate Belay's page or block it with a dialog, and what it opens is sandboxed alike.
 */
const SANDBOX = "allow-scripts allow-same-origin allow-forms allow-popups";

interface FrameProps {
  url: string;
  onLoad(): void;
  /** The focus has gone into the page, of which no event bubbles. */
  onEnter(): void;
}

export function Frame({ url, onLoad, onEnter }: FrameProps): ReactNode {
  const frame = useRef<HTMLIFrameElement>(null);
  useFrameHistory(leavePage);
  useWindowEvent("blur", () => document.activeElement === frame.current && onEnter());

  // A frame would swallow a drag that began outside it, of a tab or of the line between panes.
  const [dragging, setDragging] = useState(false);
  useWindowEvent("pointerdown", () => setDragging(true));
  useWindowEvent("pointermove", ({ buttons }) => setDragging(buttons !== 0));
  useWindowEvent("pointerup", () => setDragging(false));
  useWindowEvent("dragend", () => setDragging(false));

  return (
    <iframe
      ref={frame}
      className={styles.frame}
      title="Page"
      src={url}
      sandbox={SANDBOX}
      referrerPolicy="no-referrer"
      data-shielded={dragging}
      onLoad={onLoad}
    />
  );
}
