import type { ExternalAgent } from "../api";
import { useNotices, useWindowEvent } from "./notices";
import { type Answer, useAnswer } from "./useAnswer";

/** Nothing tells of a program that was installed meanwhile, so they are read again on a return to the window. */
export function useExternalAgents(): Answer<ExternalAgent[]> {
  const agents = useAnswer("external.list", {});
  useWindowEvent("focus", agents.reload);
  useNotices(({ type }) => (type === "settings_changed" || type === "lagged") && agents.reload());
  return agents;
}
