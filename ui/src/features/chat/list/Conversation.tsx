import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import {
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { ApprovalRequest } from "../../../api";
import { Button } from "../../../kit/Button";
import { showWireError } from "../../../kit/toast";
import { InFolder } from "../InFolder";
import { latestRound, type Transcript } from "../transcript/transcript";
import type { Earlier } from "../transcript/useSession";
import styles from "./Conversation.module.css";
import { EarlierLine } from "./EarlierLine";
import { RowView } from "./RowView";
import { estimateHeight, type Toggles, toRows } from "./rows";
import { arriveAt, type Found, findSpot, seekInChat, useSought } from "./sought";
import { useFollowEnd } from "./useFollowEnd";
import { useRowsInUse } from "./useRowsInUse";

export interface ConversationHandle {
  jumpToEnd(): void;
  showRow(key: string): void;
}

export interface ConversationProps {
  session: string | null;
  transcript: Transcript;
  earlier: Earlier | null;
  /** A round has begun, and the user is at the end: nobody is reading the earlier ones. */
  onUnread(): void;
  /** Where a replay stands. Null in the present. */
  moment: number | null;
  /** What waits for the user. */
  asking: ApprovalRequest | null;
  ref: Ref<ConversationHandle>;
}

export function Conversation(props: ConversationProps): ReactNode {
  const { session, transcript, earlier, moment, asking, ref } = props;
  const scroller = useRef<HTMLElement>(null);
  const [toggles, setToggles] = useState<Toggles>(new Map());
  const past = moment !== null;
  const rows = useMemo(() => toRows(transcript, toggles, past), [transcript, toggles, past]);

  const [found, setFound] = useState<Found | null>(null);
  const sought = useMemo(() => (found ? rows.findLastIndex((row) => row.key === found.key) : -1), [rows, found]);

  const inUse = useRowsInUse(scroller);
  const [selectionStart, selectionEnd, focused] = useMemo(() => {
    const find = (key: string | null): number => (key === null ? -1 : rows.findLastIndex((row) => row.key === key));
    return [find(inUse.selectionStart), find(inUse.selectionEnd), find(inUse.focused)];
  }, [rows, inUse]);

  const rangeExtractor = useCallback(
    (range: Range): number[] => {
      const indexes = new Set([...defaultRangeExtractor(range), focused, sought]);
      for (let index = selectionStart; index >= 0 && index <= selectionEnd; index++) indexes.add(index);
      return [...indexes].filter((index) => index >= 0).sort((first, second) => first - second);
    },
    [selectionStart, selectionEnd, focused, sought],
  );

  const { away, following, jump, stay } = useFollowEnd(scroller);
  const firstKey = rows[0]?.key;
  const drawnFirstKey = useRef(firstKey);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => estimateHeight(rows[index]),
    initialOffset: () => rows.reduce((height, row) => height + estimateHeight(row), 0),
    rangeExtractor,
    overscan: 8,
    paddingEnd: 12,
    // The row that is being read stays where it is when earlier ones come or go. Following the end is not left to it.
    anchorTo: following.current && firstKey === drawnFirstKey.current ? "start" : "end",
    scrollEndThreshold: Number.NEGATIVE_INFINITY,
  });

  useLayoutEffect(jump, [jump, moment]);
  useLayoutEffect(() => {
    if (firstKey === drawnFirstKey.current) return;
    drawnFirstKey.current = firstKey;
    if (following.current) jump();
    const keys = new Set<unknown>(rows.map(({ key }) => key));
    for (const key of virtualizer.itemSizeCache.keys()) if (!keys.has(key)) virtualizer.itemSizeCache.delete(key);
  });
  const isInUse = focused >= 0 || selectionStart >= 0;
  const onRound = useEffectEvent(() => following.current && !past && !isInUse && props.onUnread());
  const latest = latestRound(transcript)?.number;
  const openedAt = useRef(latest);
  useEffect(() => {
    if (latest !== openedAt.current) onRound();
  }, [latest]);
  useImperativeHandle(ref, () => ({
    jumpToEnd: jump,
    showRow: (key) => virtualizer.scrollToIndex(rows.findLastIndex((row) => row.key === key)),
  }));
  // A row above the view that changes height must not move what is being read. While the end is followed,
  // that correction would look like the user leaving it.
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = (item, _change, { scrollOffset, itemSizeCache }) =>
    !following.current && (itemSizeCache.has(item.key) ? item.end : item.start + 1) <= (scrollOffset ?? 0);

  const toggle = useCallback(
    (key: string, open: boolean) => {
      stay();
      setToggles((before) => new Map(before).set(key, open));
    },
    [stay],
  );

  const spot = useSought(({ spot }) => (spot?.session === session ? spot : null));
  useEffect(() => {
    if (!spot || past) return;
    if (earlier && spot.round < earlier.before) {
      if (earlier.error) {
        showWireError(earlier.error);
        seekInChat(null);
      } else earlier.load(spot.round);
      return;
    }
    const next = findSpot(transcript, spot);
    seekInChat(null);
    setFound(next);
    for (const key of next?.opens ?? []) toggle(key, true);
  }, [spot, transcript, toggle, earlier, past]);
  useEffect(() => {
    if (found) arriveAt(scroller.current?.querySelector("[data-sought=true]") ?? null);
  }, [found]);

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section ref={scroller} className={styles.scroller} aria-label="Conversation" tabIndex={0}>
        <div className={styles.rows} style={{ height: virtualizer.getTotalSize() }}>
          {earlier && <EarlierLine earlier={earlier} scroller={scroller} offset={virtualizer.scrollOffset ?? 0} />}
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            if (!row) return null;
            return (
              <div
                key={row.key}
                ref={virtualizer.measureElement}
                className={styles.row}
                style={{ top: start }}
                data-index={index}
                data-row={row.key}
              >
                <div
                  className={row.abandoned ? styles.abandoned : styles.content}
                  data-sought={index === sought || undefined}
                  tabIndex={index === sought ? -1 : undefined}
                >
                  <InFolder folder={row.folder}>
                    <RowView
                      row={row}
                      toggles={toggles}
                      onToggle={toggle}
                      selected={index >= selectionStart && index <= selectionEnd}
                      sought={index === sought && found?.spot.subagent ? found.spot : undefined}
                    />
                  </InFolder>
                </div>
              </div>
            );
          })}
        </div>
      </section>
      {away && (
        <Button variant={asking ? "primary" : "secondary"} icon={ArrowDown} className={styles.jump} onClick={jump}>
          {past
            ? "Jump to this step"
            : !asking
              ? "Jump to latest"
              : asking.questions?.length
                ? "Answer needed"
                : "Approval needed"}
        </Button>
      )}
    </>
  );
}
