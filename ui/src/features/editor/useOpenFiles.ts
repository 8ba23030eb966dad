import { useEffect } from "react";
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

/** Keeps an `OpenFile` for each path, in step with the disk. */
export function useOpenFiles(workspace: string, paths: readonly string[]): void {
  useEffect(() => {
    for (const path of paths) {
      if (openFiles.has(path)) continue;
      const file = new OpenFile(workspace, path, editorExtensions(path), publishSummaries);
      openFiles.set(path, file);
      file.refresh();
    }
    closeAllBut(paths);
  }, [workspace, paths]);
  useEffect(() => () => closeAllBut([]), []);

  useNotices((notice) => {
    if (notice.type === "lagged") refreshAll();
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
