import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import styles from "./Detail.module.css";
import { patternOf } from "./sought";

const HIGHLIGHT = "trajectory-sought";
const MOST_MARKS = 500;

interface Props {
  label: string;
  /** It still shows the step before. */
  stale: boolean;
  /** Text to mark, and to scroll to. */
  sought?: string;
  /** It keeps its end in sight, unless the user scrolls up. */
  growing?: boolean;
  children: ReactNode;
}

/** A match may run over several nodes, as colours part a command's output. */
function rangesOf(root: HTMLElement, sought: string): Range[] {
  const pattern = patternOf(sought);
  const ranges: Range[] = [];
  for (const block of root.querySelectorAll("pre, [data-words]")) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    let [node, passed] = [walker.nextNode() as Text, 0];
    function at(offset: number): [Text, number] {
      for (; offset > passed + node.length; node = walker.nextNode() as Text) passed += node.length;
      return [node, offset - passed];
    }
    for (const match of block.textContent.matchAll(pattern)) {
      const range = new Range();
      range.setStart(...at(match.index));
      range.setEnd(...at(match.index + match[0].length));
      if (ranges.push(range) === MOST_MARKS) return ranges;
    }
  }
  return ranges;
}

export function Page({ label, stale, sought = "", growing = false, children }: Props): ReactNode {
  const page = useRef<HTMLElement>(null);
  const atEnd = useRef(true);
  const revealed = useRef("");

  useLayoutEffect(() => {
    if (growing && atEnd.current) page.current?.scrollTo({ top: page.current.scrollHeight });
  });

  useEffect(() => {
    if (!page.current || sought === "") return;
    const ranges = rangesOf(page.current, sought);
    if (ranges[0] && revealed.current !== sought) {
      revealed.current = sought;
      const { top, height } = page.current.getBoundingClientRect();
      const below = ranges[0].getBoundingClientRect().bottom - top;
      if (below < 0 || below > height) page.current.scrollBy({ top: below - height / 2 });
    }
    if (!("highlights" in CSS)) return;
    CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
    return () => void CSS.highlights.delete(HIGHLIGHT);
  }, [sought, children]);

  return (
    <section
      ref={page}
      className={styles.page}
      aria-label={label}
      aria-busy={stale}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        atEnd.current = scrollTop + clientHeight > scrollHeight - 24;
      }}
    >
      {children}
    </section>
  );
}
