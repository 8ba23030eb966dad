import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useId, useState } from "react";
import { useVirtualList } from "../../kit/useVirtualList";
import styles from "./RowList.module.css";

const ROW_HEIGHT = 48;

export interface RowListProps<Item> {
  label: string;
  items: Item[];
  keyOf(item: Item): string;
  /** The key of the one that is shown elsewhere. */
  selected: string | null;
  /** Given while there are more. It is called as the end comes into sight. */
  readMore?(): void;
  tooltipOf(item: Item): string;
  onChoose(item: Item): void;
  /** Hears each key before the list does. */
  onKeyDown?(event: KeyboardEvent, item: Item): void;
  onMenu?(event: MouseEvent, item: Item, row: Element | null): void;
  children(item: Item): ReactNode;
}

/** The virtual, paged list of the sidebar, for sessions and for hits. */
export function RowList<Item>(props: RowListProps<Item>): ReactNode {
  const { items, keyOf, selected, readMore, onMenu } = props;
  const [place, setPlace] = useState({ key: selected, index: 0 });
  // No timer runs while the window is idle, so the ages are renewed when the user comes back to the list.
  const [, setLookedAt] = useState(0);
  const found = items.findIndex((item) => keyOf(item) === place.key);
  // A row that goes leaves the cursor with its neighbour.
  const current = found >= 0 ? found : Math.min(place.index, items.length - 1);
  const { scroller, items: rows, height, scrollTo, indexAfter } = useVirtualList(items.length, ROW_HEIGHT, current);
  const id = useId();

  const atEnd = rows.at(-1)?.index === items.length - 1;
  useEffect(() => {
    if (atEnd) readMore?.();
  });

  function moveTo(index: number): void {
    const item = items[index];
    if (item) setPlace({ key: keyOf(item), index });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const item = items[current];
    if (!item) return;
    props.onKeyDown?.(event, item);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const next = indexAfter(event);
    if (next !== undefined) scrollTo(next);
    else if (event.key === "Enter" || event.key === " ") props.onChoose(item);
    else return;
    moveTo(next ?? current);
    event.preventDefault();
  }

  function openMenu(event: MouseEvent, index: number): void {
    const item = items[index];
    if (!onMenu || !item) return;
    event.preventDefault();
    event.stopPropagation();
    moveTo(index);
    onMenu(event, item, document.getElementById(`${id}-${index}`));
  }

  return (
    <div
      ref={scroller}
      className={styles.list}
      role="listbox"
      aria-label={props.label}
      aria-activedescendant={`${id}-${current}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onContextMenu={(event) => openMenu(event, current)}
      onPointerEnter={() => setLookedAt(Date.now())}
    >
      <div className={styles.rows} style={{ height }}>
        {rows.map(({ index, start }) => {
          const item = items[index];
          if (!item) return null;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: The list holds the focus and the keys.
            <div
              key={keyOf(item)}
              id={`${id}-${index}`}
              role="option"
              className={styles.row}
              style={{ top: start }}
              title={props.tooltipOf(item)}
              aria-selected={keyOf(item) === selected}
              aria-posinset={index + 1}
              aria-setsize={readMore ? -1 : items.length}
              data-current={index === current}
              onContextMenu={(event) => openMenu(event, index)}
              onClick={() => {
                moveTo(index);
                props.onChoose(item);
              }}
            >
              {props.children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
