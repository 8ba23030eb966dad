import { lazy } from "react";

export { CloseDialog } from "./CloseDialog";
export type { Reveal } from "./Editor";
export { FileStatus } from "./FileStatus";
export { isDirty, useDirtyPaths } from "./openFiles";

export const Editor = lazy(async () => ({ default: (await import("./Editor")).Editor }));
