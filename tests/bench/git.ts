import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Checkout } from "../support/git";
import { edit } from "../support/model";
import { listen } from "../support/notices";
import { World } from "../support/world";
import { counted, type Figure } from "./figures";
import { repeat, settle, timedByShell } from "./measure";
import { contentOf, lines, pathOf } from "./tree";

const ROWS = 50;

/** At the default of 50,000 files, the checkout changes 10,000 and the history has 20,000 commits. */
export async function git({ large, files }: { large: World; files: number }): Promise<Figure[]> {
  return [
    await status(large, files),
    await checkout(large, Math.ceil(files / 5)),
    ...(await timeline(Math.max(Math.ceil(files * 0.4), 4 * ROWS))),
  ];
}

/** Belay and git take turns, so that they meet the same noise. The first turn warms both. */
async function inTurns(world: World, command: string, ask: () => Promise<void>) {
  const turns = await repeat(12, async () => {
    const start = performance.now();
    await ask();
    return { ours: performance.now() - start, theirs: await timedByShell(world, 1, command) };
  });
  return { samples: turns.slice(1).map(({ ours }) => ours), against: turns.slice(1).flatMap(({ theirs }) => theirs) };
}

async function status(world: World, files: number): Promise<Figure> {
  const repository = new Checkout(world);
  repository.commit("Before the status");
  repository.write({ [pathOf(0)]: "staged\n", [pathOf(files - 1)]: "unstaged\n", "new/file.ts": "untracked\n" });
  repository.git("add", pathOf(0));
  await settle();
  repository.git("status");
  const server = await world.serve();
  const { samples, against } = await inTurns(world, "git status", async () => {
    const state = (await server.call("git.state", { workspace: world.workspace })).repository;
    assert.deepEqual(
      [state?.staged, state?.unstaged, state?.untracked].map((group) => group?.map(({ path }) => path)),
      [[pathOf(0)], [pathOf(files - 1)], ["new/file.ts"]],
    );
  });
  await server.stop();
  repository.git("stash", "--quiet", "--include-untracked");
  return {
    work: `The status of ${counted(files)} files`,
    samples,
    unit: "ms",
    against: { name: "`git status`", samples: against },
    target: { atMost: 1.5 },
  };
}

/** A window asks for the status again after each of these notices, at most. */
async function checkout(world: World, changed: number): Promise<Figure> {
  const [repository, { workspace }] = [new Checkout(world), world];
  const others = Array.from({ length: changed }, (_, file) => [pathOf(file), `// Other\n${contentOf(file)}`]);
  repository.branchOff("other", Object.fromEntries(others));
  const server = await world.serve();
  await server.call("workspace.open", { workspace });
  while ((await server.call("workspace.info", { workspace })).coverage.state === "capturing") await sleep(100);
  const notices = await listen(server);
  const samples: number[] = [];
  for (const branch of ["other", "main", "other", "main"]) {
    await settle();
    notices.length = 0;
    assert.equal((await world.run("git", ["switch", "--quiet", branch])).status, 0);
    await settle();
    const types = notices.map(({ type }) => type);
    assert(types.includes("git_changed") && types.includes("files_changed") && !types.includes("lagged"));
    const state = (await server.call("git.state", { workspace })).repository;
    assert.deepEqual([state?.branch, state?.unstaged], [branch, []]);
    samples.push(types.filter((type) => type === "git_changed" || type === "files_changed").length);
  }
  await server.stop();
  return {
    work: `A checkout that changes ${counted(changed)} files`,
    samples,
    unit: "notices",
    target: { atMost: 10 },
  };
}

/** For `git fast-import`. Each commit changes one of 2,000 files, and some also one of the two that are asked about. */
function history(commits: number): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const grown = (path: string, length: number): string =>
    `M 644 inline ${path}\n${data(lines(0, 20 + length).join(""))}`;
  const rarely = Math.floor(commits / ROWS);
  return Array.from({ length: commits }, (_, number) =>
    [
      `commit refs/heads/main\ncommitter Test <test@example.invalid> ${1_600_000_000 + number * 600} +0000\n`,
      data(`Change ${number}`),
      `M 644 inline ${pathOf(number % 2000)}\n${data(contentOf(number))}`,
      number % 40 === 0 ? grown("src/often.ts", (number / 40) % 500) : "",
      number % rarely === 0 ? grown("src/rarely.ts", 1000 + number / rarely) : "",
    ].join(""),
  ).join("");
}

async function timeline(commits: number): Promise<Figure[]> {
  const world = await World.create();
  try {
    const repository = Checkout.init(world);
    assert.equal((await world.run("git", ["fast-import", "--quiet"], history(commits))).status, 0);
    repository.git("reset", "--quiet", "--hard");
    const paths = { "src/often.ts": "in every 40th", "src/rarely.ts": `in ${ROWS} of them` };
    const [first = ""] = lines(0, 1);
    const { session } = await world.round(Object.keys(paths).map((path) => edit(path, first, "// By the agent\n")));
    const taken = repository.commit("Take the agent's lines");
    await settle();
    const server = await world.serve();
    const figures: Figure[] = [];
    for (const [path, changed] of Object.entries(paths)) {
      const wanted = repository.lines("log", "--follow", `-n${ROWS}`, "--format=%H", "--", path);
      const { samples, against } = await inTurns(world, `git log --follow -n ${ROWS} -- ${path}`, async () => {
        const { rows } = await server.call("lineage.timeline", { workspace: world.workspace, path });
        assert.deepEqual(
          rows.flatMap(({ kind, commit }) => (kind === "commit" ? [commit] : [])),
          wanted,
        );
        assert(rows.some((row) => row.session === session && row.commit === taken));
      });
      figures.push({
        work: `The Timeline's first rows, on ${counted(commits)} commits, of a file changed ${changed}`,
        samples,
        unit: "ms",
        against: { name: `\`git log --follow -n ${ROWS}\``, samples: against },
        target: { atMost: 2 },
      });
    }
    return figures;
  } finally {
    await world.dispose();
  }
}
