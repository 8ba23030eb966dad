import { expect, test } from "vitest";
import { addProfile, inOrderOfUse } from "./order";

test("a profile gives each program's own functions, and not those that it only names as called", () => {
  const trace = new Map();
  addProfile(trace, "ob=/a/belay\nfn=main\ncob=/lib/c.so\ncfn=read\ncalls=1 0\n\nob=/lib/c.so\nfn=read\n0 12\n");
  addProfile(trace, "cmd: belay\nob=/a/belay\nfn=main\nfn=search\n");
  expect(trace).toEqual(
    new Map([
      ["/a/belay", new Set(["main", "search"])],
      ["/lib/c.so", new Set(["read"])],
    ]),
  );
});

test("each function comes once, and the first two uses each lie in one piece", () => {
  const uses = [
    ["main", "watch", "open", "draw"],
    ["search", "open", "main", "print"],
    ["print", "ask", "draw"],
  ];
  const order = inOrderOfUse(uses.map((names) => new Set(names)));
  expect(order).toEqual(["draw", "watch", "main", "open", "search", "print", "ask"]);
});
