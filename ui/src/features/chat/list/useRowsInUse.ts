import { type RefObject, useEffect, useState } from "react";

/** Row keys, or null for none. */
export interface RowsInUse {
  selectionStart: string | null;
  selectionEnd: string | null;
  focused: string | null;
}

/** The rows that hold the selection or the focus, which would be lost if they left the page. */
export function useRowsInUse(scroller: RefObject<HTMLElement | null>): RowsInUse {
  const [inUse, setInUse] = useState<RowsInUse>({ selectionStart: null, selectionEnd: null, focused: null });

  useEffect(() => {
    function keyAt(node: Node | null | undefined): string | null {
      const element = node instanceof Element ? node : node?.parentElement;
      if (!element || !scroller.current?.contains(element)) return null;
      return element.closest("[data-row]")?.getAttribute("data-row") ?? null;
    }

    function look(): void {
      const selection = getSelection();
      const range = selection && !selection.isCollapsed ? selection.getRangeAt(0) : null;
      const [start, end] = [keyAt(range?.startContainer), keyAt(range?.endContainer)];
      const next = { selectionStart: start ?? end, selectionEnd: end ?? start, focused: keyAt(document.activeElement) };
      setInUse((before) => (JSON.stringify(before) === JSON.stringify(next) ? before : next));
    }

    document.addEventListener("selectionchange", look);
    document.addEventListener("focusin", look);
    return () => {
      document.removeEventListener("selectionchange", look);
      document.removeEventListener("focusin", look);
    };
  }, [scroller]);

  return inUse;
}
