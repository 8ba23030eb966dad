import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { isPressed } from "../../../kit/bindings";
import { isComposing } from "../../../kit/composition";
import { showToast } from "../../../kit/toast";
import styles from "./Grid.module.css";
import type { GridColumn } from "./model";
import { BAD_HEX, type Cell, drawn, textOf, type Value, valueFromText } from "./values";

interface Props {
  column: GridColumn;
  cell: Cell;
  /** The key that began the edit, which replaces the value. */
  typed: string | undefined;
  onChange(value: Value): void;
  /** `step` leads to the cell beside it. Null if the focus has gone elsewhere. */
  onEnd(step: -1 | 0 | 1 | null): void;
}

/** The editor grows with its text, up to these. */
const MOST_LINES = 8;
const MOST_CHARACTERS = 44;

/** Text that is as it was changes nothing, so a NULL that is entered and left stays NULL. */
export function CellEditor({ column, cell, typed, onChange, onEnd }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const ended = useRef(false);
  const [text, setText] = useState(typed ?? textOf(cell));
  const changed = text !== textOf(cell);
  const value = changed ? valueFromText(text, column.kind, cell) : cell;
  const lines = text.split("\n");
  const longest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  const invalid = changed && value === undefined;

  useLayoutEffect(() => {
    const end = field.current?.value.length ?? 0;
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(typed === undefined ? 0 : end, end);
  }, [typed]);

  function end(step: -1 | 0 | 1 | null, keep = true): void {
    if (ended.current) return;
    if (keep && invalid) {
      showToast({ message: BAD_HEX });
      if (step !== null) return;
    }
    ended.current = true;
    if (keep && changed && value !== undefined) onChange(value);
    onEnd(step);
  }

  // A click on another cell, or new rows, take the editor away before it loses the focus.
  const leave = useRef(end);
  useLayoutEffect(() => {
    leave.current = end;
  });
  useLayoutEffect(() => () => leave.current(null), []);

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const goesOn = isPressed("grid.apply", event) || isPressed("tab.close", event);
    if (event.key === "Escape") end(0, false);
    else if (event.key === "Tab") end(event.shiftKey ? -1 : 1);
    else if (event.key === "Enter" && !event.shiftKey) end(0);
    else if (goesOn) flushSync(() => end(0));
    else return;
    // Those keys go on to apply the edits or to ask about them, with this one among them.
    if (!goesOn || invalid) event.preventDefault();
  }

  return (
    <textarea
      ref={field}
      className={styles.editor}
      aria-label={`Value of ${column.name}`}
      aria-invalid={invalid}
      placeholder={text === "" ? drawn(value).text : undefined}
      rows={Math.min(lines.length, MOST_LINES)}
      style={{ width: `calc(${Math.min(longest, MOST_CHARACTERS)}ch + 22px)` }}
      wrap="off"
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      value={text}
      onChange={(event) => setText(event.target.value)}
      onKeyDown={onKeyDown}
      // Going to another window to copy something ends nothing.
      onBlur={(event) => document.activeElement === event.target || end(null)}
    />
  );
}
