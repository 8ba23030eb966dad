import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useId,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Step, Steps } from "../../../api";
import { classes } from "../../../kit/classes";
import { useVirtualList } from "../../../kit/useVirtualList";
import virtual from "../../../kit/virtualList.module.css";
import { RoundLine, StepLine } from "./Lines";
import { rowsOf } from "./rows";
import styles from "./StepList.module.css";

const ROW_HEIGHT = 26;

export interface StepListHandle {
  focus(): void;
}

interface Props {
  trajectory: Steps;
  passed: ReadonlySet<Step>;
  current: Step;
  /** The current step is the latest, and moves on by itself. */
  live: boolean;
  onChoose(step: Step): void;
  onTogglePlay(): void;
  ref: Ref<StepListHandle>;
}

export function StepList({ trajectory, passed, current, live, onChoose, onTogglePlay, ref }: Props): ReactNode {
  const id = useId();
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => rowsOf(trajectory, passed, folded), [trajectory, passed, folded]);
  // A folded subagent's row stands for its steps.
  const marked = current.parent && folded.has(current.parent) ? current.parent : current.id;
  const index = useMemo(() => rows.findIndex(({ step }) => step?.id === marked), [rows, marked]);
  const { scroller, items, height, scrollTo, indexAfter } = useVirtualList(rows.length, ROW_HEIGHT, index);
  useImperativeHandle(ref, () => ({ focus: () => scroller.current?.focus() }));

  /** New steps must not take the list from a user who has scrolled away from the latest one. */
  const scrolledAway = useRef(false);
  const reveal = useEffectEvent(() => {
    if (index >= 0 && !(live && scrolledAway.current)) scrollTo(index < 2 ? 0 : index);
  });
  useEffect(() => {
    scrolledAway.current = false;
  }, [live]);
  useEffect(() => reveal(), [index, live]);
  useEffect(() => {
    // The panes settle their sizes after the first frame, and a bar of filters takes room.
    const observer = new ResizeObserver(() => reveal());
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [scroller]);
  const lastTop = useRef(0);
  function onScroll(): void {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    const below = index * ROW_HEIGHT > scrollTop + clientHeight;
    if (!below || scrollTop < lastTop.current) scrolledAway.current = below;
    lastTop.current = scrollTop;
  }

  function fold(step: string, shut: boolean): void {
    const next = new Set(folded);
    if (shut) next.add(step);
    else next.delete(step);
    setFolded(next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const target = indexAfter(event);
    const row = rows[index];
    if (target !== undefined) {
      const beyond = target < index && target > 0 ? target - 1 : target + 1;
      const step = rows[target]?.step ?? rows[beyond]?.step;
      if (step) onChoose(step);
    } else if (event.key === " ") {
      if (!event.repeat) onTogglePlay();
    } else if (row?.step && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
      const parent = rows.find(({ step }) => step !== null && step.id === row.step.parent)?.step;
      if (row.children > 0) fold(row.step.id, event.key === "ArrowLeft");
      else if (parent && event.key === "ArrowLeft") onChoose(parent);
    } else return;
    event.preventDefault();
  }

  return (
    <div
      ref={scroller}
      className={classes(virtual.list, styles.list)}
      role="listbox"
      aria-label="Steps"
      aria-activedescendant={index < 0 ? undefined : `${id}-${index}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
    >
      <div className={styles.rows} style={{ height }}>
        {items.map(({ index: place, start }) => {
          const row = rows[place];
          if (!row) return null;
          if (!row.step) {
            return (
              // The prompt's own detail says the same to a screen reader.
              <div key={row.round.round} className={styles.round} style={{ top: start }} aria-hidden data-round>
                <RoundLine round={row.round} />
              </div>
            );
          }
          const { step } = row;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus.
            <div
              key={`step ${step.id}`}
              id={`${id}-${place}`}
              className={classes(virtual.row, styles.step)}
              style={{ top: start }}
              role="option"
              aria-selected={place === index}
              data-chosen={place === index}
              data-nested={step.parent !== undefined}
              data-abandoned={row.round?.abandoned}
              onClick={(event) => {
                if ((event.target as Element).closest("[data-fold]")) fold(step.id, !row.folded);
                else onChoose(step);
              }}
            >
              <StepLine row={row} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
