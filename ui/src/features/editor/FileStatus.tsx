import type { ReactNode } from "react";
import type { LineEnding } from "../../api";
import { useSummaries } from "./openFiles";

const ENDINGS: Record<LineEnding, string> = { lf: "LF", crlf: "CRLF", mixed: "Mixed line endings" };

/** The status bar's items for a file. */
export function FileStatus({ path }: { path: string }): ReactNode {
  const { cursor, format } = useSummaries(({ byPath }) => byPath.get(path)) ?? {};
  if (!cursor || !format) return null;
  return (
    <>
      <span>
        Ln {cursor.line}, Col {cursor.column}
        {cursor.selected > 0 && ` (${cursor.selected} selected)`}
      </span>
      <span>{format.encoding}</span>
      <span>{ENDINGS[format.lineEnding]}</span>
    </>
  );
}
