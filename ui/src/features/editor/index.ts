import { onDemand } from "../../kit/onDemand";

export { FileStatus } from "./FileStatus";
export { cursorOf, isDirty, moveOpenFiles, useDirtyPaths } from "./openFiles";
export type { Reveal } from "./TextView";

/** Every workspace needs it, so it loads while the folder opens. A failure shows when it is asked for again. */
export function preloadEditor(): void {
  import("./parts").catch(() => undefined);
}

export const EditorHost = onDemand(async () => (await import("./parts")).EditorHost, null);
export const EditorPane = onDemand(async () => (await import("./parts")).EditorPane);
export const CloseDialog = onDemand(async () => (await import("./parts")).CloseDialog, null);
