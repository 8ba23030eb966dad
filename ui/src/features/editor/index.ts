import { onDemand } from "../../kit/onDemand";

export { FileStatus } from "./FileStatus";
export { cursorOf, isDirty, moveOpenFiles, useDirtyPaths } from "./openFiles";
export type { Reveal } from "./TextView";

export const EditorHost = onDemand(async () => (await import("./parts")).EditorHost, null);
export const EditorPane = onDemand(async () => (await import("./parts")).EditorPane);
export const CloseDialog = onDemand(async () => (await import("./parts")).CloseDialog, null);

/** Every workspace needs it, so it loads while the folder opens. */
export function preloadEditor(): void {
  EditorHost.preload();
  EditorPane.preload();
}
