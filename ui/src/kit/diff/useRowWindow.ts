import { useVirtualizer, type VirtualItem, type Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";
import { headerHeight, type Place, type Row, type RowList, type Section } from "./list";
import type { DiffMode } from "./rows";

/** A request to scroll. Each new object is followed once. */
export interface Reveal {
  path: string;
  /** A hunk's index counts from the end when it is negative. */
  target: number | "header" | "annotation";
}

/** Neighbouring drawn rows that belong to one hunk, or to none. */
export interface RowGroup {
  hunk: number | null;
  rows: { item: VirtualItem; row: Row }[];
}

/** A file of which some part is drawn. */
export interface DrawnSection {
  section: Section;
  top: number;
  height: number;
  /** The room that the rows between its header and its first drawn row would take. */
  skipped: number;
  groups: RowGroup[];
}

interface RowWindow {
  virtualizer: Virtualizer<HTMLElement, HTMLElement>;
  drawn: DrawnSection[];
  visiblePlaces(): Place[];
}

const characterWidth = 7.2;

/** Which rows of the list are near the viewport, grouped by file and by hunk. */
export function useRowWindow(
  scroller: RefObject<HTMLElement | null>,
  list: RowList,
  mode: DiffMode,
  reveal: Reveal | null,
): RowWindow {
  const [width, setWidth] = useState(800);
  useLayoutEffect(() => setWidth(scroller.current?.clientWidth || 800), [scroller]);
  const columns = Math.max(10, (mode === "split" ? width / 2 - 78 : width - 116) / characterWidth);
  const estimateSize = (index: number): number => list.estimateHeight(index, columns);

  const virtualizer = useVirtualizer<HTMLElement, HTMLElement>({
    count: list.count,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => list.keyAt(index), [list]),
    estimateSize,
    // Every row of a hidden tab measures nothing, and believing that would draw them all.
    measureElement: (element, _entry, { itemSizeCache, indexFromElement }) => {
      const index = indexFromElement(element);
      if (element.offsetHeight > 0 || index >= list.count) return element.offsetHeight;
      return itemSizeCache.get(list.keyAt(index)) ?? estimateSize(index);
    },
    overscan: 16,
    // This holds the top row still when files above it load. The threshold turns off sticking to the end.
    anchorTo: "end",
    scrollEndThreshold: -Infinity,
  });
  const items = virtualizer.getVirtualItems();
  const startOf = (index: number): number => virtualizer.measurementsCache[index]?.start ?? virtualizer.getTotalSize();

  const drawn: DrawnSection[] = [];
  for (const item of items) {
    const { section, row } = list.at(item.index);
    let last = drawn.at(-1);
    if (last?.section !== section) {
      const top = startOf(section.start);
      const height = startOf(section.start + section.rows.length) - top;
      last = { section, top, height, skipped: Math.max(0, item.start - top - headerHeight), groups: [] };
      drawn.push(last);
    }
    if (row.type === "header") continue;
    const group = last.groups.at(-1);
    if (group?.hunk === row.hunk) group.rows.push({ item, row });
    else last.groups.push({ hunk: row.hunk, rows: [{ item, row }] });
  }

  const followed = useRef<Reveal | null>(null);
  useLayoutEffect(() => {
    const element = scroller.current;
    const section = reveal && reveal !== followed.current ? list.sectionOf(reveal.path) : undefined;
    if (!reveal || !section || !element?.clientHeight) return;
    // A hunk's place is known only once its file has loaded, which going to the header brings about.
    if (reveal.target === "header" || section.rows[1]?.type !== "loading") followed.current = reveal;
    const [first, last] = rowsToReveal(section, reveal.target);
    const top = startOf(section.start + first) - (first === 0 ? 0 : headerHeight + 24);
    const bottom = startOf(section.start + last + 1);
    const { scrollTop, clientHeight } = element;
    if (top >= scrollTop && bottom <= scrollTop + clientHeight) return;
    if (reveal.target === "annotation") virtualizer.scrollToOffset(bottom - clientHeight + 40);
    else if (first === 0) virtualizer.scrollToOffset(top);
    else virtualizer.scrollToOffset(top - Math.max(0, Math.min(clientHeight / 4, clientHeight - (bottom - top))));
  });

  function visiblePlaces(): Place[] {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    const places: Place[] = [];
    const firstIndex = virtualizer.getVirtualItemForOffset(scrollTop)?.index ?? list.count;
    for (let index = firstIndex; index < list.count && startOf(index) < scrollTop + clientHeight; index++) {
      const { section, row } = list.at(index);
      const { path, collapsed, document } = section.file;
      const underHeader = row.type !== "header" && startOf(index + 1) <= scrollTop + headerHeight;
      const showsHunks = !collapsed && Boolean(document?.layout.runs.length);
      if (underHeader || (showsHunks && row.hunk === null)) continue;
      if (places.at(-1)?.path !== path || places.at(-1)?.hunk !== row.hunk) places.push({ path, hunk: row.hunk });
    }
    return places;
  }

  return { virtualizer, drawn, visiblePlaces };
}

/** The first and last row to bring into view, counted from the file's header. */
function rowsToReveal({ file, rows }: Section, target: Reveal["target"]): [number, number] {
  if (target === "header") return [0, Math.min(3, rows.length - 1)];
  const hunk = typeof target === "number" && target < 0 ? (file.document?.source.hunks.length ?? 0) + target : target;
  const matches = (row: Row): boolean => (target === "annotation" ? row.type === target : row.hunk === hunk);
  const first = rows.findIndex(matches);
  return first < 0 ? [0, rows.length - 1] : [first, rows.findLastIndex(matches)];
}
