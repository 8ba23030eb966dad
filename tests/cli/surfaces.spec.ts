import { mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { call, expect, test, type World } from "../support";
import { play } from "./calling";
import { type Case, cases, committed } from "./operations";

/** What a surface tells of one case. Each has only some of the fields. */
interface Told {
  failed: boolean;
  status?: number;
  code?: string;
  answer?: object;
  text?: string;
}

const operationOf = ({ typed }: Case): string => typed.slice(1, typed.indexOf(" "));

async function inTurn(post: (one: Case) => Promise<Response>, read: (body: { output?: string }) => Partial<Told>) {
  const told: Told[] = [];
  for (const one of cases) {
    const response = await post(one);
    const body = await response.json();
    const details = response.ok ? read(body) : { code: body.error.code, text: body.error.message };
    told.push({ failed: !response.ok, status: response.status, ...details });
  }
  return told;
}

const surfaces: Record<string, (world: World) => Promise<Told[]>> = {
  async "a tool call"(world) {
    const steps = cases.map((one) => call(operationOf(one), one.input));
    const calls = [];
    // The tenth tool round would end the prompt.
    while (steps.length > 0) calls.push(...(await play(world, steps.splice(0, 9), "--agent", "compact")).calls);
    return calls.map(({ tool, outcome, result }) => {
      const failed = outcome !== "done";
      return failed || tool === "show_file" ? { failed, text: result } : { failed, answer: JSON.parse(result) };
    });
  },
  async "a typed command"(world) {
    const [server, workspace] = [await world.serve(), world.workspace];
    const { id: session } = await server.call("sessions.configure", { workspace });
    return inTurn(
      ({ typed }) => server.post("call/typed.run", { workspace, session, text: typed }),
      ({ output }) => ({ text: output }),
    );
  },
  async "a route"(world) {
    const server = await world.serve();
    return inTurn(
      (one) => server.post(operationOf(one), one.input),
      (answer) => ({ answer }),
    );
  },
};

for (const [name, run] of Object.entries(surfaces)) {
  test(`the eight file operations, as ${name}`, async ({ world }) => {
    test.skip(process.platform === "win32", "the cases have modes, links and names that Windows lacks");
    world.write({ ...committed, "../outside/file": "a\n" });
    symlinkSync("../outside", world.path("link"));
    mkdirSync(world.path("empty"));
    world.commit();

    const told = await run(world);
    expect(told).toHaveLength(cases.length);
    for (const [index, { typed, answer = {}, shown, after = {}, error }] of cases.entries()) {
      const one = told[index] as Told;
      const label = `${typed}\n${JSON.stringify(one)}`;
      expect.soft(one.failed, label).toBe(error !== undefined);
      if (one.status) expect.soft([one.status, one.code], label).toEqual([error?.status ?? 200, error?.code]);
      if (error) expect.soft(one.text, label).toMatch(error.wording);
      if (one.answer) expect.soft(one.answer, label).toMatchObject(answer);
      if (one.text !== undefined && shown) expect.soft(one.text, label).toBe(shown);
      for (const [path, content] of Object.entries(after)) expect.soft(world.read(path), label).toBe(content);
    }
    const status = world.git("status", "--porcelain", "--no-renames", "-uall").split("\n").filter(Boolean);
    expect(status.sort()).toEqual(cases.flatMap((one) => one.status ?? []).sort());
    expect(world.git("rev-list", "--count", "HEAD")).toBe("1\n");
    expect(["deep/er/a b", "made/below"].map((path) => statSync(world.path(path)).mode & 0o777)).toEqual([
      0o755, 0o700,
    ]);
    expect([readdirSync(world.path("../outside")), world.read("../outside/file")]).toEqual([["file"], "a\n"]);
  });
}

test("a route needs the token, and overlapping edits change nothing", async ({ world }) => {
  world.write({ a: "1\n2\n3\n" });
  const server = await world.serve();
  expect((await fetch(`${server.url}/v1/delete_file`, { method: "POST", body: '{"path": "a"}' })).status).toBe(401);
  const range = (start_line: number, end_line: number) => ({ start_line, end_line, replacement: "x\ny" });
  expect((await server.post("modify_file", { path: "a", edits: [range(1, 2), range(2, 3)] })).status).toBe(400);
  expect(world.read("a")).toBe("1\n2\n3\n");
  await server.post("modify_file", { path: world.path("a"), edits: [range(3, 3), range(1, 1)] });
  expect(world.read("a")).toBe("x\ny\n2\nx\ny\n");
});
