import { onDemand } from "../../kit/onDemand";

export { CloseDialog } from "./CloseDialog";
export type { Reveal } from "./Editor";
export { FileStatus } from "./FileStatus";
export { isDirty, useDirtyPaths } from "./openFiles";

export const Editor = onDemand(async () => (await import("./Editor")).Editor);
