import type { Rule } from "../../api";
import { reviseSettings } from "./store";

/** Rules with the same key speak of the same calls, so one of them is enough. */
function reachOf({ tool, command, exact, workspace }: Rule): string {
  return JSON.stringify([tool ?? null, command ?? null, exact ?? false, workspace ?? null]);
}

export function ruleKey(rule: Rule): string {
  return reachOf(rule) + rule.permission;
}

/** With no `before` it adds a rule, and with no `after` it removes one. */
export function withRule(rules: readonly Rule[], before: Rule | null, after: Rule | null): Rule[] {
  const goes = (rule: Rule): boolean =>
    (before !== null && ruleKey(rule) === ruleKey(before)) || (after !== null && reachOf(rule) === reachOf(after));
  const place = rules.findIndex(goes);
  const others = rules.filter((rule) => !goes(rule));
  return after ? others.toSpliced(place < 0 ? others.length : place, 0, after) : others;
}

export function replaceRule(before: Rule | null, after: Rule | null): Promise<void> {
  return reviseSettings(({ rules }) => ({ rules: withRule(rules, before, after) }));
}
