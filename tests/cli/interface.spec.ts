import { breaks } from "../interface/compare";
import { readSnapshot, surfaceOf } from "../interface/snapshot";
import { expect, test } from "../support";

test("no command, route, method, setting or tool of the snapshot is gone or changed incompatibly", async ({
  world,
}) => {
  const snapshot = readSnapshot();
  const kinds = new Set(Object.keys(snapshot).map((name) => name.split(" ")[0]));
  expect([...kinds]).toEqual(["command", "notice", "parameters", "result", "route", "settings", "tool", "type"]);
  expect(breaks(snapshot, await surfaceOf(world)), "See CONTRIBUTING.md, under The interface").toEqual([]);
});
