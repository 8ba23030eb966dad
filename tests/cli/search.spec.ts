import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { RecordHit } from "../../ui/src/api/generated";
import { call, create, expect, read, say, shell, test, together } from "../support";
import { numberedLines } from "./calling";
import { ServedRound } from "./commands";
import { complete, scriptFor } from "./conversations";
import { failure, search, Trajectory, typeSecret } from "./trajectories";

const marked = ({ snippet, start, end }: RecordHit): string => snippet.slice(start, end);

test("any text is found literally, in messages, arguments and results", async ({ world }) => {
  const odd = [
    'say "hi',
    "a AND b",
    "NEAR(x y)",
    "col:val*",
    "^up -down",
    "100%_done",
    "it's; --",
    "C:\\dir\\new",
    "[a-z]+$",
  ];
  world.write({ printed: "😀😀 支付失败，请重试 → ÜBERGRÖSSE\n\u001b[31merror\u001b[0m: E0308 mismatched\nlast ¤" });
  const { session } = await world.round(
    [
      {
        reasoning: "Perhaps a deadlock.",
        ...together(say("The ledger is unbalanced."), shell("true --no-verify src/pay_ment.rs")),
      },
      shell("cat printed"),
      create("odd", `${odd.join("\n")}\nfn parseHttpHeader() {}\n`),
    ],
    { prompt: "Mend the 결제 flow" },
  );
  await world.round([shell("echo no verify, a b, 100x_done, payment")]);
  const [server, workspace] = [await world.serve(), world.workspace];

  const rows: [texts: string[], hit: Partial<RecordHit>][] = [
    [["--no-verify", "src/pay_ment.rs", "y_m", "--NO-Verify src"], { tool: "run_shell", place: "arguments" }],
    [
      ["支付失败", "失败", "败", "😀", "→", "¤", " ¤", "übergrösse", "Ü", "error: E0308"],
      { tool: "run_shell", place: "result" },
    ],
    [[...odd, "seHttpHea", '"h', "%_"], { tool: "edit_file" }],
    [["결제", "mend the", "ledger is", "deadlock"], { tool: null, place: "message" }],
  ];
  for (const [texts, wanted] of rows) {
    for (const text of texts) {
      const { hits } = await server.call("trajectory.search", { workspace, text });
      expect.soft(hits, text).toMatchObject([{ session, round: 1, workspace, title: "Mend the 결제 flow", ...wanted }]);
      expect
        .soft(
          hits.map((hit) => marked(hit).toLowerCase()),
          text,
        )
        .toEqual([text.toLowerCase()]);
      expect
        .soft(await server.call("trajectory.matches", { session, text }), text)
        .toEqual(hits.map(({ step }) => step));
    }
  }
  const absent = [
    "",
    '"unbalanced AND (',
    "ledger OR deadlock",
    "led*",
    "pay.ment",
    "verify-no",
    "[31m",
    '\\"hi',
    "file_path",
    "q\0",
    "ledger\0was",
    "鬱",
  ];
  for (const text of absent) {
    expect.soft(await server.call("trajectory.search", { workspace, text }), text).toEqual({ hits: [], next: null });
  }
  expect((await failure(server, "trajectory.search", { workspace, text: "x".repeat(1001) })).code).toBe("too_large");

  const [hit] = await search(world, "--no-verify");
  expect(hit?.step).toBe(await new Trajectory(server, session).find("--no-verify"));
  const { stdout } = await world.cli("search", "E0308");
  expect(stdout).toMatch(new RegExp(`${session}.*error: E0308`, "s"));
  expect(stdout).not.toContain("\u001b");
  expect(await world.cli("search", "nowhere to be found")).toMatchObject({ status: 0, stdout: "" });
});

test("messages and arguments are searched whole, and a result by its first and last 32 KB", async ({ world }) => {
  // Lines that repeat would be folded for the model, which would then be sent the middle too.
  const filler = (kilobytes: number): string =>
    Array.from({ length: kilobytes * 10 }, (_, line) => `${String(line).padStart(3)}${"語".repeat(32)}\n`).join("");
  const text = (name: string): string =>
    [filler(30), `${name}-head\n`, filler(6), `${name}-middle\n`, filler(6), `${name}-tail\n`, filler(30)].join("");
  world.write({ output: text("output"), line: `${"x".repeat(100_000)}the-very-end` });
  world.environment.BELAY_CONTEXT_WINDOW = "1000000";
  const steps = [shell("cat output"), read("line"), create("written", text("argument")), say(text("reply"))];
  world.model.script(...steps);
  expect((await world.cli("run", text("prompt"), "--approvals", "allow")).status).toBe(0);

  for (const found of [
    "output-head",
    "output-tail",
    "the-very-end",
    "argument-middle",
    "reply-middle",
    "prompt-middle",
  ]) {
    const hits = await search(world, found);
    expect.soft(hits.map(marked), found).toEqual([found]);
    expect.soft(hits[0]?.snippet.length, found).toBeLessThan(500);
  }
  expect(await search(world, "output-middle")).toEqual([]);
});

test("a search covers one workspace or all, newest first and page by page", async ({ world }) => {
  const other = join(world.folder, "other");
  mkdirSync(other);
  const echoes = (count: number) => [
    together(
      ...numberedLines(count)
        .trimEnd()
        .split("\n")
        .map((line) => shell(`echo needle ${line}`)),
    ),
  ];
  const here = await complete(world, "Here", echoes(7), "--approvals", "allow");
  const there = await complete(world, "There", echoes(3), "--approvals", "allow", "--workspace", other);
  await world.cli("archive", here.session);

  expect(await search(world, "needle")).toMatchObject(Array(7).fill({ session: here.session, archived: true }));
  expect(await search(world, "needle", "--workspace", other)).toMatchObject(Array(3).fill({ session: there.session }));
  const all = await search(world, "needle", "--everywhere");
  expect(all.map(({ workspace }) => workspace)).toEqual([...Array(3).fill(other), ...Array(7).fill(world.workspace)]);
  const place = ({ session, step }: RecordHit) => [session, step];
  expect((await search(world, "needle", "--everywhere", "--limit", "4")).map(place)).toEqual(
    all.slice(0, 4).map(place),
  );

  const server = await world.serve();
  // Text of under three characters takes another way than the index's.
  for (const text of ["needle", "dl"]) {
    const paged: RecordHit[] = [];
    let before: number | undefined;
    do {
      const { hits, next } = await server.call("trajectory.search", { text, limit: 3, before });
      expect(hits.length).toBeLessThanOrEqual(3);
      paged.push(...hits);
      before = next ?? undefined;
    } while (before !== undefined);
    expect(paged.map(place), text).toEqual(all.map(place));
  }
});

test("a running round, a subagent and a typed command are found, each at its step", async ({ world }) => {
  scriptFor(world, "Help", shell("echo $((6 * 7))-inside"), say("Helped."));
  const agent = await ServedRound.start(world, undefined, { approvals: "allow" });
  const { server, session } = agent;
  const trajectory = new Trajectory(server, session);
  await agent.do(call("agent", { prompt: "Help" }));
  expect(await search(world, "42-inside")).toMatchObject([{ session, step: await trajectory.find("-inside") }]);
  await agent.finish();

  world.write({ note: "typed-and-shown\n" });
  await server.call("typed.run", { workspace: world.workspace, session, text: "/show_file note" });
  expect(await search(world, "typed-and-shown")).toMatchObject([
    { session, step: await trajectory.find("/show_file") },
  ]);
});

test("a masked value is neither found nor shown, also where it was recorded before it was masked", async ({
  world,
}) => {
  const value = "made-up-7f3a9c";
  await world.round([shell(`echo earlier=${value}`)]);
  expect(await search(world, value)).toHaveLength(1);
  await typeSecret(world, value);
  await world.round([shell("cat .env")]);

  for (const text of [value, "7f3a9", "=made-up"]) {
    expect(await search(world, text, "--everywhere"), text).toEqual([]);
  }
  for (const text of ["earlier=", "TOKEN="]) {
    expect(await search(world, text)).toMatchObject([{ snippet: expect.stringContaining(`${text}[hidden`) }]);
  }
});
