import { describe, expect, test } from "vitest";
import { commandIn } from "../interface/commands";
import { breaks } from "../interface/compare";
import { methodsIn } from "../interface/methods";
import { toolsIn } from "../interface/tools";

const table = (parameters: string, result: string, types = "") =>
  methodsIn(`export type Methods = { "a.b": { parameters: ${parameters}; result: ${result} } };
    export type Notice = { "type": "lagged" }; ${types}`);
const taking = (before: string, after: string) => breaks(table(before, "null"), table(after, "null"));
const giving = (before: string, after: string) => breaks(table("null", before), table("null", after));

describe("parameters", () => {
  test.each([
    ["{ a: string }", "{ a: string, b?: number }"],
    ["{ a: string }", "{ a?: string | null }"],
    ['"x" | "y"', '"y" | "z" | "x"'],
    ['"x" | "y"', "string"],
    ["Array<number>", "unknown"],
    ["Record<symbol, never>", "{ a?: string }"],
  ])("%s may become %s", (before, after) => expect(taking(before, after)).toEqual([]));

  test.each([
    ["{ a?: string }", "Record<symbol, never>", ": a is gone"],
    ["{ a?: string }", "{ a: string }", ": a is now required"],
    ["{ a: string }", "{ a: string, b: number }", ": b is now required"],
    ["{ a: string | null }", "{ a: string }", ": a can no longer be null"],
    ['"x" | "y"', '"x"', ' can no longer be "y"'],
    ["string", '"x" | "y"', " can no longer be string"],
    ["unknown", "string", " can no longer be unknown"],
    ["Array<{ a: string }>", "Array<{ a: number }>", "[]: a can no longer be string"],
    ["{ [key in string]: number }", "{ [key in string]: boolean }", "[] can no longer be number"],
  ])("%s may not become %s", (before, after, fault) => {
    expect(taking(before, after)).toEqual([`parameters a.b${fault}`]);
  });
});

describe("a result", () => {
  test.each([
    ["{ a: string }", "{ a: string, b: number }"],
    ["{ a?: string | null }", "{ a: string }"],
    ['"x" | "y"', '"x" | "y" | "z"'],
    ["unknown", "{ a: string }"],
    ['{ type: "x", a: string }', '{ type: "y" } | { type: "x", a: string }'],
    ['{ id: number } & ({ type: "x" } | { type: "y" })', '{ type: "y", id: number } | { type: "x", id: number }'],
  ])("%s may become %s", (before, after) => expect(giving(before, after)).toEqual([]));

  test.each([
    ["{ a: string, b?: number }", "{ a: string }", ": b is gone"],
    ["{ a: string }", "{ a?: string }", ": a can now be missing"],
    ["{ a: string }", "{ a: string | null }", ": a can now be null"],
    ['"x" | "y"', '"x" | "z"', ' can no longer be "y"'],
    ['{ type: "x" } | { type: "y" }', '{ type: "x" } | { type: "z" }', " can no longer be type=y"],
    ['{ type: "x", a: null } | { type: "y" }', '{ type: "x" } | { type: "y", a: null }', "(type=x): a is gone"],
    ["[number, number]", "[number]", ": 1 is gone"],
  ])("%s may not become %s", (before, after, fault) => expect(giving(before, after)).toEqual([`result a.b${fault}`]));

  test("of another kind is a break", () => {
    expect(giving("Array<string>", "string")).toEqual([
      "result a.b can no longer be a list",
      "result a.b can now be string",
    ]);
  });
});

test("a type may be renamed and may contain itself, and a change inside it is found", () => {
  const tree = (name: string, field: string) =>
    table("null", name, `export type ${name} = { children: Array<${name}>, ${field}: string };`);
  expect(breaks(tree("Node", "name"), tree("Branch", "name"))).toEqual([]);
  expect(breaks(tree("Node", "name"), tree("Node", "title"))).toEqual(["result a.b: name is gone"]);
});

test("an entry may be added, and may not go", () => {
  const route = { "route GET /v1/socket": "unknown" };
  expect(breaks({}, route)).toEqual([]);
  expect(breaks(route, {})).toEqual(["route GET /v1/socket is gone"]);
});

test("a type that has no shape is refused, and not passed over", () => {
  expect(() => table("Set<string>", "null")).toThrow("has no shape yet");
});

test("a command's help gives its arguments, its flags and their values", () => {
  const help = `Usage: belay run [OPTIONS] --to <FILE> <PROMPT> [SHELL]

Arguments:
  <PROMPT>  What to do
  [SHELL]   [possible values: bash, fish]

Options:
      --to <FILE>    Where, unless
                     --json is given
      --mode <MODE>  How [possible values: build,
                     plan]
  -y, --yes          [default: no]

Examples:
  --example
`;
  expect(commandIn(help)).toEqual({
    fields: {
      "argument 1": "string",
      "argument 2?": { oneOf: ["=bash", "=fish"] },
      "--to": "string",
      "--mode?": { oneOf: ["=build", "=plan"] },
      "-y?": "null",
      "--yes?": "null",
    },
  });
});

test("the tool reference gives each tool's arguments, and those inside a list", () => {
  const reference = (line: string) =>
    toolsIn(
      `# Tools\n\n## \`edit\`\n\n- \`mode\` (\`a\`, \`b\`): One (of two).\n- \`edits\`\\* (list of objects)\n  - ${line}\n`,
    );
  const before = reference("`line` (integer)");
  expect(before).toEqual({
    "tool edit": { fields: { "mode?": { oneOf: ["=a", "=b"] }, edits: { list: { fields: { "line?": "integer" } } } } },
  });
  expect(breaks(before, reference("`line` (number)"))).toEqual([]);
  expect(breaks(before, reference("`line`\\* (integer)"))).toEqual(["tool edit: edits[]: line is now required"]);
});
