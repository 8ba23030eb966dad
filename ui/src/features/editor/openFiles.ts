import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { registerBufferFlush } from "../../kit/buffers";
import type { FileSummary, OpenFile } from "./OpenFile";

/** The files that have a tab. This module loads with the window, so it holds none of CodeMirror. */
export const openFiles = new Map<string, OpenFile>();

export const useSummaries = create<{ byPath: ReadonlyMap<string, FileSummary> }>(() => ({ byPath: new Map() }));

export function publishSummaries(): void {
  useSummaries.setState({ byPath: new Map([...openFiles].map(([path, file]) => [path, file.summary])) });
}

export function isDirty(path: string): boolean {
  return openFiles.get(path)?.summary.dirty ?? false;
}

export function useDirtyPaths(): string[] {
  return useSummaries(useShallow(({ byPath }) => [...byPath.keys()].filter((path) => byPath.get(path)?.dirty)));
}

registerBufferFlush(async () => {
  await Promise.all([...openFiles.values()].map((file) => file.flush()));
});
