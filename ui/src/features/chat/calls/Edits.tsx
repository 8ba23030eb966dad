import { type ReactNode, useState } from "react";
import type { EditDetail, FileStatus } from "../../../api";
import { countOf } from "../../../kit/format";
import { LineCounts } from "../../../kit/LineCounts";
import { revealHidden } from "../../../kit/wording";
import { useActions } from "../actions";
import styles from "./CallBody.module.css";
import { Patch } from "./Output";
import { fileAt, relativeTo } from "./paths";

const FILES_AT_FIRST = 8;

const STATUS: Record<FileStatus, string> = { added: "new", modified: "", deleted: "deleted", renamed: "moved" };

/** The diffs of several files. Those of a change that is only proposed do not open. */
export function Edits({ edits, opens }: { edits: EditDetail[]; opens: boolean }): ReactNode {
  const { workspace, openFile } = useActions();
  const [whole, setWhole] = useState(false);
  return (
    <div>
      {(whole ? edits : edits.slice(0, FILES_AT_FIRST)).map((edit) => {
        const path = relativeTo(workspace, edit.path);
        const file = opens && edit.status !== "deleted" && fileAt(path, edit.patch);
        return (
          <div key={edit.path} className={styles.edit}>
            <div className={styles.file}>
              {file ? (
                <button type="button" title={`Open ${file.path}`} onClick={() => openFile(file.path, file.line)}>
                  <code>{revealHidden(path)}</code>
                </button>
              ) : (
                <code>{revealHidden(path)}</code>
              )}
              <span className={styles.status}>{STATUS[edit.status]}</span>
              <LineCounts added={edit.added} removed={edit.removed} />
            </div>
            {edit.patch && <Patch patch={edit.patch} />}
          </div>
        );
      })}
      {edits.length > FILES_AT_FIRST && (
        <button type="button" className={styles.more} aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? "Show fewer files" : `Show all ${countOf(edits.length, "file")}`}
        </button>
      )}
    </div>
  );
}
