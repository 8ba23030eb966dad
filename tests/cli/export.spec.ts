import { readdirSync } from "node:fs";
import { join } from "node:path";
import Markdown from "react-markdown";
import type { Event } from "../../ui/src/api/generated";
import { call, create, edit, expect, read, say, shell, test, together } from "../support";
import { numberedLines, ofType } from "./calling";
import { recordOf, scriptFor } from "./conversations";
import { eventsOf } from "./running";
import { failure, typeSecret } from "./trajectories";

const FORMATS = ["jsonl", "markdown", "html"] as const;

test("each format has the messages, calls, results and diffs, with a subagent's and a command's", async ({ world }) => {
  const long = numberedLines(9000);
  world.write({ a: "one\n", long });
  scriptFor(world, "Help", create("helped", "by the subagent\n"), say("All helped."));
  const steps = [
    together(say("Counting on."), edit("a", "one", "two")),
    shell("cat long"),
    call("agent", { prompt: "Help" }),
  ];
  const { session } = await world.round(steps, { prompt: "Count to 二" });
  await world.round([shell("expr 6 \\* 7 > answer")], { session, prompt: "And the answer" });

  const [head, ...lines] = (await world.cli("export", session)).stdout.split(/(?<=\n)/);
  expect(JSON.parse(head ?? "")).toMatchObject({
    type: "session",
    format: 1,
    id: session,
    title: "Count to 二",
    rounds: 2,
  });
  const events = eventsOf(lines.join(""));
  const own = await recordOf(world, session);
  const nested = await recordOf(world, ofType(own, "subagent_started")[0]?.subagent ?? "");
  const recorded: Event[] = [...own, ...nested].sort((a, b) => a.sequence - b.sequence);
  expect(events).toMatchObject(recorded);
  expect(ofType(events, "call_end")).toMatchObject([
    { changes: [{ path: "a", patch: expect.stringContaining("-one\n+two") }] },
    { original: long },
    { changes: [{ path: "helped" }] },
    { tool: "agent" },
    { changes: [{ path: "answer", status: "added", added: 1, patch: expect.stringContaining("+42") }] },
  ]);

  const inOrder =
    /Count to 二.*Counting on\..*-one.*\+two.*cat long.*line 9000.*\+by the subagent.*All helped\..*And the answer.*\+42/s;
  expect((await world.cli("export", session, "--format", "markdown")).stdout).toMatch(inOrder);
  const page = (await world.cli("export", session, "--format", "html")).stdout;
  expect(page).toMatch(/^<!doctype html>.*charset="?utf-8/is);
  expect(page.replace(/<[^>]*>/g, "")).toMatch(inOrder);
});

test("markup stays text in the page and in Markdown, wherever it comes from", async ({ world }) => {
  const markup = (name: string): string =>
    `</pre></title><img src=${name}.png><script>${name}()</script>![x](${name}.png)`;
  const fenced = `\`\`\`\n${markup("fenced")}\n\`\`\`\`\`\`\n~~~\n${markup("after")}\n`;
  world.write({ page: fenced });
  const { session } = await world.round(
    [
      { reasoning: markup("reasoning"), ...together(say(`${markup("reply")}\n\`\`\`\nleft open`), shell("cat page")) },
      shell(`printf '\\033[31mred\\033[0m' # \`\` ${markup("command")}`),
      create('<img src=name.png>"`.txt', fenced),
      call("<img src=tool.png>", { key: markup("argument") }),
    ],
    { prompt: markup("prompt") },
  );
  await world.cli("rename", session, markup("title"));
  const sources = ["title", "prompt", "reply", "fenced", "after", "command", "name", "tool", "argument"];

  const page = (await world.cli("export", session, "--format", "html")).stdout;
  expect(page).not.toMatch(/<(script|img|link|iframe|object|embed)\b|<[^>]*\s(src|on\w+)=|@import|url\(/i);
  for (const source of sources) expect.soft(page).toContain(`&lt;img src=${source}.png&gt;`);

  const markdown = (await world.cli("export", session, "--format", "markdown")).stdout;
  const nodes = flatten(fromMarkdown(markdown));
  const isOwnTag = (value = ""): boolean => /^(\s*<\/?(details|summary)>[^<]*)+$/.test(value);
  expect(nodes.filter(({ type, value }) => type === "image" || (type === "html" && !isOwnTag(value)))).toEqual([]);
  const shown = nodes.map(({ value }) => value ?? "").join("");
  for (const source of sources) expect.soft(shown).toContain(`<img src=${source}.png>`);
  expect(page + markdown).not.toContain("\u001b");
});

interface MarkdownNode {
  type: string;
  value?: string;
  children?: MarkdownNode[];
}

/** The tree that the chat's own parser makes of a text. */
function fromMarkdown(text: string): MarkdownNode {
  let parsed: MarkdownNode = { type: "root" };
  const keep = () => (tree: MarkdownNode) => {
    parsed = structuredClone(tree);
  };
  Markdown({ children: text, remarkPlugins: [keep] });
  return parsed;
}

const flatten = (node: MarkdownNode): MarkdownNode[] => [node, ...(node.children ?? []).flatMap(flatten)];

test("no format shows a secret", async ({ world }) => {
  const value = "made-up-<7f3a9c>";
  world.write({ "deploy.env": "HOST=secret-host\nPORT=1\n" });
  const { session } = await world.round([shell(`echo 'earlier=${value}'`)], { prompt: `Use ${value}` });
  await typeSecret(world, value);
  await world.round(
    [
      shell("seq 20000; cat .env; seq 20000; cp .env copy.txt"),
      read("copy.txt"),
      edit("deploy.env", "PORT=1", "PORT=2"),
      shell("echo MORE=secret-$((6 * 7)) >> deploy.env"),
    ],
    { session },
  );
  const server = await world.serve();
  const { title } = (await server.call("trajectory.steps", { session })).session;
  expect.soft(title, "the window names the file after it").toMatch(/^Use \[hidden/);
  for (const format of FORMATS) {
    const exported = await server.call("trajectory.export", { session, format });
    expect.soft(JSON.stringify(exported).match(/.{0,80}(7f3a9c|secret-host|secret-42)/)?.[0], format).toBeUndefined();
    for (const key of ["earlier", "TOKEN", "MORE"]) {
      expect.soft(new RegExp(`${key}=\\S{0,6}\\[hidden`).test(exported.text ?? ""), `${key} in ${format}`).toBe(true);
    }
  }
});

test("a file takes its format from its name, and is replaced only when that is asked for", async ({ world }) => {
  const { session } = await world.round([], { prompt: "../Fix: a/b?" });
  const server = await world.serve();
  for (const [format, extension] of [
    ["jsonl", "jsonl"],
    ["markdown", "md"],
    ["html", "html"],
  ] as const) {
    expect((await world.cli("export", session, "--output", `out.${extension}`)).status).toBe(0);
    const { name, text, bytes } = await server.call("trajectory.export", { session, format });
    expect(name).toMatch(new RegExp(`^[^./:?][^/:?]*\\.${extension}$`));
    expect([world.read(`out.${extension}`), world.bytes(`out.${extension}`)?.length]).toEqual([text, bytes]);
  }

  world.write({ "out.md": "mine\n" });
  expect(await world.cli("export", session, "--output", "out.md")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("exists"),
  });
  expect((await failure(server, "trajectory.export", { session, path: world.path("out.md") })).code).toBe(
    "already_exists",
  );
  expect((await failure(server, "trajectory.export", { session, path: "relative.md" })).code).toBe("bad_request");
  expect((await world.cli("export", "nobody", "--output", "out.md", "--force")).status).toBe(1);
  expect((await world.cli("export", session, "--format", "pdf")).status).toBe(2);
  expect(await world.cli("export", session, "--output", "out.pdf")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("does not export to .pdf"),
  });
  expect((await world.cli("export", session, "--output", "-")).stdout).toBe(world.read("out.jsonl"));
  expect(world.read("out.md")).toBe("mine\n");
  await world.cli("export", session, "--output", "out.md", "--force", "--format", "jsonl");
  expect(world.read("out.md")).toBe(world.read("out.jsonl"));
  expect(readdirSync(world.workspace).sort()).toEqual(["out.html", "out.jsonl", "out.md"]);

  const { path } = await server.call("trajectory.export", { session, path: "~/saved.jsonl" });
  expect(path).toBe(join(world.home, "saved.jsonl"));
});

test("a document has the two ends of a huge output, and JSONL has all of it", async ({ world }) => {
  const { session } = await world.round([shell("seq -f 'row %.0f of a rather long output' 40000")]);
  for (const format of FORMATS) {
    const { stdout } = await world.cli("export", session, "--format", format);
    const rows = [1, 20000, 40000].map((row) => stdout.includes(`row ${row} of`));
    expect([...rows, stdout.includes("bytes left out")], format).toEqual([true, format === "jsonl", true, true]);
  }
});
