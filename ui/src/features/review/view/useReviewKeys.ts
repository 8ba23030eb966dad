import { useEffect, useEffectEvent } from "react";
import { matchesKeys } from "../../../kit/keys";

export interface ReviewKey {
  key: string;
  /** Holding it down repeats it. A decision never repeats. */
  repeats?: boolean;
  run(): void;
}

const takesKeys = "input, textarea, select, [contenteditable], [role=dialog], [role=menu], [role=tree], [role=listbox]";

export function takesTyping(element: EventTarget | null): boolean {
  return element instanceof Element && element.closest(takesKeys) !== null;
}

export function useReviewKeys(active: boolean, keys: readonly ReviewKey[]): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    if (event.defaultPrevented || takesTyping(event.target) || document.querySelector("[role=dialog]")) return;
    const bound = keys.find(({ key }) => matchesKeys(key, event));
    if (!bound) return;
    event.preventDefault();
    if (bound.repeats || !event.repeat) bound.run();
  });
  useEffect(() => {
    if (!active) return;
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, [active]);
}
