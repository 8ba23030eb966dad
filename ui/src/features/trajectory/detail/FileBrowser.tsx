import { type KeyboardEvent, type ReactNode, useEffect, useId } from "react";
import type { Step, StepFile } from "../../../api";
import { classes } from "../../../kit/classes";
import { FileIcon } from "../../../kit/FileIcon";
import { baseName, grouped, parentPath } from "../../../kit/format";
import { LineCounts } from "../../../kit/LineCounts";
import { useVirtualList } from "../../../kit/useVirtualList";
import virtual from "../../../kit/virtualList.module.css";
import { nameOfFile } from "../steps";
import styles from "./Files.module.css";
import { FileVersion } from "./FileVersion";

export interface Browsing {
  session: string;
  step: Step;
  /** The file that the user chose, at this step or another. */
  path: string | null;
  opensFiles: boolean;
  onChoose(path: string): void;
}

interface Props extends Browsing {
  files: readonly StepFile[];
  /** How many are left out. */
  more: number;
  /** Each file in full, against how the session found it. Otherwise only what the step changed. */
  whole?: boolean;
}

export function FileBrowser({ files, more, path, onChoose, whole = false, ...rest }: Props): ReactNode {
  const named = (wanted: string | null | undefined): StepFile | undefined => files.find((one) => one.path === wanted);
  const file = named(path) ?? named(rest.step.files?.[0]?.path) ?? files[0];
  if (!file) return null;
  return (
    <div className={styles.browser}>
      {(whole || files.length > 1) && (
        <div className={styles.side}>
          <FileList files={files} current={files.indexOf(file)} onChoose={onChoose} />
          {more > 0 && <p className={styles.more}>and {grouped(more)} more</p>}
        </div>
      )}
      <FileVersion {...rest} file={file} whole={whole} />
    </div>
  );
}

function FileList({ files, current, onChoose }: Pick<Props, "files" | "onChoose"> & { current: number }): ReactNode {
  const id = useId();
  const { scroller, items, height, scrollTo, indexAfter } = useVirtualList(files.length, 24, current);
  useEffect(() => scrollTo(current), [scrollTo, current]);

  function onKeyDown(event: KeyboardEvent): void {
    const file = files[indexAfter(event) ?? -1];
    if (!file) return;
    event.preventDefault();
    onChoose(file.path);
  }

  return (
    <div
      ref={scroller}
      className={classes(virtual.list, styles.list)}
      role="listbox"
      aria-label="Files"
      aria-activedescendant={`${id}-${current}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div className={styles.rows} style={{ height }}>
        {items.map(({ index, start }) => {
          const file = files[index];
          return (
            file && (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus.
              <div
                key={file.path}
                id={`${id}-${index}`}
                className={classes(virtual.row, styles.file)}
                style={{ top: start }}
                role="option"
                aria-label={`${file.path}, ${file.status}`}
                aria-selected={index === current}
                data-chosen={index === current}
                data-status={file.status}
                title={nameOfFile(file)}
                onClick={() => onChoose(file.path)}
              >
                <FileIcon path={file.path} />
                <span className={styles.name}>
                  <span>{baseName(file.path)}</span> <small>{parentPath(file.path)}</small>
                </span>
                {file.added + file.removed > 0 && <LineCounts added={file.added} removed={file.removed} />}
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
