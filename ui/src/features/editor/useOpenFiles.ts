import { useEffect } from "react";
import { pathBelow } from "../../kit/format";
import { isWithin, useNotices, useWindowEvent } from "../../kit/notices";
import { editorExtensions } from "./extensions";
import { OpenFile } from "./OpenFile";
import { openFiles, publishSummaries } from "./openFiles";

function closeAllBut(paths: readonly string[]): void {
  for (const [path, file] of openFiles) {
    if (paths.includes(path)) continue;
    openFiles.delete(path);
    file.flushInBackground();
  }
  publishSummaries();
}

function flushAll(): void {
  for (const file of openFiles.values()) file.flushInBackground();
}

function refreshAll(): void {
  for (const file of openFiles.values()) file.refresh();
}

export interface FileInTab {
  /** Relative to the workspace, or absolute with a `folder`. */
  path: string;
  /** The folder, added to a session, in which it lies. */
  folder?: string;
}

/** Keeps an `OpenFile` for each path, in step with the disk. */
export function useOpenFiles(workspace: string, files: readonly FileInTab[]): void {
  useEffect(() => {
    for (const { path, folder } of files) {
      if (openFiles.has(path)) continue;
      const address = folder ? { workspace: folder, path: pathBelow(folder, path) ?? path } : { workspace, path };
      const file = new OpenFile(address, path, editorExtensions(path), publishSummaries);
      openFiles.set(path, file);
      file.refresh();
    }
    closeAllBut(files.map(({ path }) => path));
  }, [workspace, files]);
  useEffect(() => () => closeAllBut([]), []);

  useNotices((notice) => {
    if (notice.type === "lagged") refreshAll();
    // Only the workspace is watched.
    if (notice.type === "event" && ["call_end", "reviewed", "checkpoint_restored"].includes(notice.event.type)) {
      for (const { path, folder } of files) if (folder) openFiles.get(path)?.refresh();
    }
    if (notice.type !== "files_changed" || notice.workspace !== workspace) return;
    for (const [path, file] of openFiles) {
      if (notice.paths.length === 0 || notice.paths.some((changed) => isWithin(path, changed))) file.refresh();
    }
  });
  // A watcher misses some writes, such as those in ignored folders.
  useWindowEvent("focus", refreshAll);
  useWindowEvent("blur", flushAll);
  useWindowEvent("beforeunload", (event) => {
    if ([...openFiles.values()].some((file) => file.atRisk)) event.preventDefault();
    flushAll();
  });
}
