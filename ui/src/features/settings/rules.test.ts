import { expect, test } from "vitest";
import type { Rule } from "../../api";
import { withRule } from "./rules";

const push: Rule = { command: "git push", permission: "allow" };
const fetching: Rule = { tool: "web_fetch", permission: "ask" };

test("an edited rule keeps its place, and a removed one leaves the others", () => {
  const denied: Rule = { ...push, permission: "deny" };
  expect(withRule([push, fetching], push, denied)).toEqual([denied, fetching]);
  expect(withRule([push, fetching], { ...push, exact: false }, null)).toEqual([fetching]);
});

test("a new rule replaces one for the same calls, and no other", () => {
  const denied: Rule = { ...push, permission: "deny" };
  const here: Rule = { ...push, workspace: "/w" };
  expect(withRule([push, here], null, denied)).toEqual([denied, here]);
  expect(withRule([push], null, here)).toEqual([push, here]);
});
