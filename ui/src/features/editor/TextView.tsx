import type { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { showError } from "../../kit/toast";
import styles from "./Editor.module.css";
import { prepareLanguage } from "./extensions";
import type { OpenFile } from "./OpenFile";

/** A request to put the focus in a file, and the cursor on a line. Each object is acted on once. */
export interface Reveal {
  path: string;
  line?: number;
  column?: number;
}

const scrollPositions = new WeakMap<OpenFile, StateEffect<unknown>>();
const revealed = new WeakSet<Reveal>();

export function TextView({ file, reveal }: { file: OpenFile; reveal: Reveal | null }): ReactNode {
  const parent = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (!parent.current || !file.state) return;
    const view = new EditorView({
      parent: parent.current,
      state: file.state,
      scrollTo: scrollPositions.get(file),
      dispatchTransactions: (transactions) => file.apply(transactions),
    });
    file.view = view;
    // A view that is being hidden has already lost its scroll offset, so it is noted on the way.
    view.scrollDOM.addEventListener("scroll", () => scrollPositions.set(file, view.scrollSnapshot()));
    prepareLanguage(file).catch(showError);
    return () => {
      file.view = null;
      view.destroy();
    };
  }, [file]);

  useLayoutEffect(() => {
    const view = file.view;
    if (!view || reveal?.path !== file.path || revealed.has(reveal)) return;
    revealed.add(reveal);
    if (reveal.line !== undefined) {
      const { from, to } = view.state.doc.line(Math.max(1, Math.min(reveal.line, view.state.doc.lines)));
      const anchor = Math.min(from + Math.max(0, (reveal.column ?? 1) - 1), to);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    }
    view.focus();
  }, [file, reveal]);

  return <div ref={parent} className={styles.text} />;
}
