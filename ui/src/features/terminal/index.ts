import { onDemand } from "../../kit/onDemand";

export { stopJobs } from "./jobs/stopJobs";
export { TerminalTabs } from "./terminals/TerminalTabs";
export { type Terminals, useTerminals } from "./terminals/useTerminals";

export const TerminalView = onDemand(async () => (await import("./terminals/TerminalView")).TerminalView);
export const JobsView = onDemand(async () => (await import("./jobs/JobsView")).JobsView);
