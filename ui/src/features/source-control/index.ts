import { registerEditorPlugin } from "../../kit/editorPlugins";
import { onDemand } from "../../kit/onDemand";

export { ActivityItem } from "./ActivityItem";
export { askIdentity } from "./actions/acting";
export { focusMessage as focusCommitMessage } from "./actions/committing";
export { BranchPicker } from "./branches/BranchPicker";
export { SourceControlHost } from "./SourceControlHost";
export { diffTab, type GitTab, gitTabTitle, isGitTab, LOG_TAB } from "./tabs";
export { WorkspaceBranch } from "./WorkspaceBranch";
export { countChanges } from "./words";

export const SourceControlSidebar = onDemand(async () => (await import("./sidebar/Sidebar")).Sidebar);
export const GitDiffView = onDemand(async () => (await import("./diff/DiffView")).DiffView);
export const GitLogView = onDemand(async () => (await import("./log/LogView")).LogView);

registerEditorPlugin("conflicts", async () => (await import("./conflicts/plugin")).plugin);
