import { type ReactNode, useCallback, useMemo, useRef, useState } from "react";
import type { DiffFile } from "../../../kit/diff/list";
import { type LineSelection, selectedLines, selectLine } from "../../../kit/diff/selection";
import { CommentForm, type Draft } from "./CommentForm";
import { formatComment, nameLines } from "./comment";

interface Options {
  files: readonly DiffFile[];
  onOpen(path: string): void;
  /** With the finished comment, or null when it was cancelled. */
  onClose(comment: string | null): void;
}

interface Commenting {
  selection: LineSelection | null;
  select(clicked: LineSelection, extend: boolean): void;
  form: ReactNode;
}

/** The selected lines, and the form under them. What is typed survives a change of the selection. */
export function useComment({ files, onOpen, onClose }: Options): Commenting {
  const [selection, setSelection] = useState<LineSelection | null>(null);
  const draft = useRef<Draft>({ text: "", wantsFocus: false });
  const layout = files.find((file) => file.path === selection?.path)?.document?.layout;
  const lines = useMemo(() => (layout && selection ? selectedLines(layout, selection) : []), [layout, selection]);

  const select = useCallback(
    (clicked: LineSelection, extend: boolean) => {
      draft.current.wantsFocus = true;
      setSelection((previous) => selectLine(previous, clicked, extend));
      onOpen(clicked.path);
    },
    [onOpen],
  );

  function close(comment: string | null): void {
    draft.current.text = "";
    setSelection(null);
    onClose(comment);
  }

  const form = selection && layout && lines.length > 0 && (
    <CommentForm
      subject={nameLines(lines)}
      draft={draft}
      onSubmit={(text) => close(formatComment(selection.path, layout, lines, text))}
      onCancel={() => close(null)}
    />
  );
  return { selection, select, form };
}
