import { Folder, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../../kit/Button";
import styles from "./Folders.module.css";

/** The folders that were added to the session. */
export function Folders({ folders, onRemove }: { folders: string[]; onRemove(folder: string): void }): ReactNode {
  if (folders.length === 0) return null;
  return (
    <ul className={styles.folders} aria-label="Folders of this session">
      {folders.map((folder) => (
        <li key={folder} className={styles.folder}>
          <Folder size={12} color="var(--muted)" aria-hidden />
          <span title={folder}>{folder.split(/[\\/]/).at(-1) || folder}</span>
          <IconButton
            icon={X}
            size={12}
            className={styles.remove}
            label={`Remove ${folder} from the session`}
            tooltipSide="top"
            onClick={() => onRemove(folder)}
          />
        </li>
      ))}
    </ul>
  );
}
