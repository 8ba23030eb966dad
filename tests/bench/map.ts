import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { MapStatus } from "../../ui/src/api/generated";
import { call, edit } from "../support/model";
import { cliProgram } from "../support/paths";
import { World } from "../support/world";
import { writeCorpus } from "./corpus";
import { counted, type Figure } from "./figures";
import { type Amounts, repeat, settle, timed } from "./measure";
import { programOf } from "./programs";
import { folderOf, pathOf } from "./tree";

const FEW_LINES = 10_000;
const EDITS = 15;

export async function map(_small: World, { lines }: Amounts): Promise<Figure[]> {
  const small = await withWorld(async (world) => {
    writeCorpus(world, FEW_LINES);
    await settle();
    return reindexing(world);
  });
  const indexing = await withWorld(async (world): Promise<Figure[]> => {
    const files = writeCorpus(world, lines * 10);
    await settle();
    const runs = await repeat(3, () => firstIndex(world, files));
    return [
      {
        work: `The first index of ${counted(lines * 10)} lines in ${counted(files)} files`,
        samples: runs.map(({ ms }) => ms),
        unit: "ms",
        against: { name: "a bare parse", samples: runs.map(({ bare }) => bare) },
        target: { atMost: 3 },
      },
      { work: "Its peak memory", samples: runs.flatMap(({ peak }) => peak), unit: "MB", target: { under: 300 } },
      {
        work: "`use_code_map` after one edit there",
        samples: await reindexing(world),
        unit: "ms",
        against: { name: `${counted(FEW_LINES)} lines`, samples: small },
        target: { atMost: 1.5 },
      },
    ];
  });
  return [...indexing, await withWorld((world) => finding(world, lines))];
}

async function withWorld<Result>(use: (world: World) => Promise<Result>): Promise<Result> {
  const world = await World.create();
  return use(world).finally(() => world.dispose());
}

async function firstIndex(world: World, files: number): Promise<{ ms: number; bare: number; peak: number[] }> {
  const manage = (action: string) => [
    ...["call", "map.manage", "--json"],
    JSON.stringify({ workspace: world.workspace, action }),
  ];
  await timed(world, cliProgram(), ...manage("clear"));
  const report = join(world.folder, "peak-memory");
  const meter = process.platform === "linux" ? ["time", "--format=%M", `--output=${report}`] : [];
  const [program = "", ...args] = [...meter, cliProgram(), ...manage("index")];
  const { ms, stdout } = await timed(world, program, ...args);
  const status: MapStatus = JSON.parse(stdout);
  assert(status.files >= files * 0.99 && status.symbols > files, `Of ${files} files: ${stdout}`);

  const bare = await timed(world, programOf("BELAY_BARE_PARSE"), world.workspace);
  const peak = meter.length > 0 ? [(Number(readFileSync(report, "utf8")) * 1024) / 1e6] : [];
  return { ms, bare: Number.parseFloat(bare.stdout), peak };
}

/** In `belay serve`, the time of each question that follows an edit, and has to know of it. */
async function reindexing(world: World): Promise<number[]> {
  const { model, workspace } = world;
  world.write({ "edited.py": "def measured_callee(): ...\ndef caller_0(): measured_callee()\n" });
  const server = await world.serve();
  await server.call("workspace.open", { workspace });
  await server.call("map.manage", { workspace, action: "index" });
  const finished = new Promise<void>((resolve) => {
    for (let count = 0; count < EDITS; count++) {
      model.script(
        edit("edited.py", `caller_${count}(`, `caller_${count + 1}(`),
        call("use_code_map", { action: "callers", query: "measured_callee" }),
      );
    }
    model.script({ text: "Done.", pause: async () => resolve() });
  });
  await server.call("rounds.start", { workspace, prompt: "Make the change" });
  await finished;
  await server.stop();
  return Array.from({ length: EDITS }, (_, count) => {
    const [asked, answered] = model.requests.slice(count * 2 + 1);
    assert(answered?.body.messages.at(-1)?.content?.includes(`caller_${count + 1}`), "The map is stale.");
    return Number(answered?.receivedAt) - Number(asked?.answeredAt);
  }).slice(1);
}

/** Each prefix of three names, as they are typed. */
async function finding(world: World, paths: number): Promise<Figure> {
  const { workspace } = world;
  for (let file = 0; file < paths; file++) world.write({ [pathOf(file)]: "" });
  await settle();
  const server = await world.serve();
  await server.call("workspace.open", { workspace });
  await server.call("files.find", { workspace, query: "warm" });
  const samples: number[] = [];
  const [inner, last] = [Math.floor(paths * 0.735_19), paths - 1];
  for (const [name, file] of Object.entries({
    [`file${inner}.ts`]: inner,
    "part12/file1234": 1234,
    [`${folderOf(last).split("/")[1]}f${last}`]: last,
  })) {
    for (let length = 1; length <= name.length; length++) {
      const start = performance.now();
      const found = await server.call("files.find", { workspace, query: name.slice(0, length) });
      samples.push(performance.now() - start);
      if (length === name.length) assert.equal(found[0]?.path, pathOf(file));
    }
  }
  return {
    work: `\`files.find\` in ${counted(paths)} paths, for each key`,
    samples,
    unit: "ms",
    target: { under: 33 },
  };
}
