import { Bot, FileDiff, GitCompareArrows, GitGraph, Globe, Route, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { DatabaseTabIcon, isDatabaseTab } from "../../features/database";
import { reviewTitle } from "../../features/review";
import { gitTabTitle, isGitTab } from "../../features/source-control";
import { FileIcon } from "../../kit/FileIcon";
import { baseName } from "../../kit/format";
import type { Tab } from "./tabs";

export function tabTitle(tab: Tab): string {
  if (tab.kind === "file") return baseName(tab.path);
  if (isDatabaseTab(tab)) return tab.title;
  if (isGitTab(tab)) return gitTabTitle(tab);
  return tab.kind === "review"
    ? reviewTitle(tab.scope)
    : { trajectory: "Trajectory", browser: "Browser", settings: "Settings", agents: "Agents" }[tab.kind];
}

export function TabIcon({ tab }: { tab: Tab }): ReactNode {
  if (tab.kind === "file") return <FileIcon path={tab.path} />;
  if (isDatabaseTab(tab)) return <DatabaseTabIcon tab={tab} />;
  const Icon = {
    review: GitCompareArrows,
    diff: FileDiff,
    log: GitGraph,
    trajectory: Route,
    browser: Globe,
    settings: Settings,
    agents: Bot,
  }[tab.kind];
  return <Icon size={14} aria-hidden />;
}
