import { Lock } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import type { LineEnding } from "../../api";
import { grouped } from "../../kit/format";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "../../kit/Menu";
import { indentationChoices } from "./indentationChoices";
import type { FileSummary, OpenFile } from "./OpenFile";
import { openFiles, useSummaries } from "./openFiles";

const ENDINGS: Record<LineEnding, string> = { lf: "LF", crlf: "CRLF", mixed: "Mixed line endings" };

interface FileStatusProps {
  path: string;
  /** For each item. */
  className?: string;
  onGoToLine?(): void;
}

function describe(cursor: FileSummary["cursor"] | undefined): string | null {
  if (!cursor) return null;
  const { line, column, selected, count } = cursor;
  const place = count > 1 ? `${grouped(count)} cursors` : `Ln ${line}, Col ${column}`;
  return selected > 0 ? `${place} (${grouped(selected)} selected)` : place;
}

/** The only item that changes with each key. */
function CursorItem({ path, className, onGoToLine }: FileStatusProps): ReactNode {
  const text = useSummaries(({ byPath }) => describe(byPath.get(path)?.cursor));
  return (
    text && (
      <button type="button" className={className} title="Go to Line…" onClick={onGoToLine}>
        {text}
      </button>
    )
  );
}

function IndentationItems({ file }: { file: OpenFile }): ReactNode {
  const configured = file.editorconfig?.indent_with_tabs != null || file.editorconfig?.indent_size != null;
  return (
    <>
      <MenuLabel>{configured ? "Indentation, set by .editorconfig" : "Indentation of this file"}</MenuLabel>
      {indentationChoices(file).map((group, index) => (
        <Fragment key={group[0]?.title}>
          {index > 0 && <MenuSeparator />}
          {group.map(({ title, checked, run }) => (
            <MenuItem key={title} checked={checked} onSelect={run}>
              {title}
            </MenuItem>
          ))}
        </Fragment>
      ))}
    </>
  );
}

/** The status bar's items for a file. */
export function FileStatus(props: FileStatusProps): ReactNode {
  const { path, className } = props;
  const { format, indentation, readOnly } = useSummaries(
    useShallow(({ byPath }) => {
      const { format, indentation, readOnly } = byPath.get(path) ?? {};
      return { format, indentation, readOnly };
    }),
  );
  const file = openFiles.get(path);
  if (!file || !format || !indentation) return null;
  const trigger = (
    <button type="button" className={className}>
      {indentation.tabs ? "Tabs" : "Spaces"}: {indentation.size}
    </button>
  );
  return (
    <>
      {readOnly && (
        <span className={className} title={readOnly}>
          <Lock size={12} aria-hidden />
          Read-only
        </span>
      )}
      <CursorItem {...props} />
      <Menu trigger={trigger} align="end">
        <IndentationItems file={file} />
      </Menu>
      <span className={className}>{format.encoding}</span>
      <span className={className}>{ENDINGS[format.lineEnding]}</span>
    </>
  );
}
