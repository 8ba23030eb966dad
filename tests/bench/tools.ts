import assert from "node:assert/strict";
import { appendFileSync, rmSync } from "node:fs";
import { call } from "../support/model";
import type { World } from "../support/world";
import { counted, type Figure, median } from "./figures";
import type { Trees } from "./history";
import { type Amounts, measureRound, repeat, settle, timedByShell } from "./measure";
import { contentOf, lines, pathOf } from "./tree";

const RUNS = 11;

/** Each pattern is rare, so that both programs read every file. */
export async function search({ large, files }: Trees): Promise<Figure[]> {
  await settle();
  const word = contentOf(files - 1).match(/"(\w+)"/)?.[1];
  const figures: Figure[] = [];
  for (const [kind, pattern] of Object.entries({ literal: `"${word}"`, regex: `v\\w+ = \\w+\\("${word}", \\d+` })) {
    const steps = Array.from({ length: RUNS + 1 }, () => call("code_search", { action: "grep", pattern }));
    const { gaps, results } = await measureRound(large, steps);
    assert(results[0]?.includes(pathOf(files - 1)), results[0]);
    const samples = await timedByShell(large, RUNS, `rg --line-number '${pattern}' .`);
    assert(large.read("../printed")?.includes(pathOf(files - 1)));
    figures.push({
      work: `\`code_search\` for a ${kind} in ${counted(files)} files`,
      samples: gaps.slice(1),
      unit: "ms",
      against: { name: "`rg`", samples },
      target: { atMost: 1.3 },
    });
  }
  return figures;
}

export async function tail(small: World, { megabytes }: Amounts): Promise<Figure[]> {
  const block = lines(0, 22_000);
  const bytes = Buffer.from(block.join(""));
  const blocks = Math.ceil((megabytes * 1e6) / bytes.length);
  for (let written = 0; written < blocks; written++) appendFileSync(small.path("long.log"), bytes);
  await settle();

  const readEnd = (path: string) => measureRound(small, [call("read_file", { path, offset: -20 })], { memory: true });
  const floor = median((await repeat(5, () => readEnd(pathOf(0)))).flatMap((round) => round.peakMegabytes));
  const rounds = await repeat(5, () => readEnd("long.log"));
  for (const { results } of rounds) assert(results[0]?.includes(`${blocks * block.length}\t${block.at(-1)}`));
  const against = { name: "`wc -l`", samples: await timedByShell(small, 5, "wc -l long.log") };
  rmSync(small.path("long.log"));
  return [
    {
      work: `\`read_file\`: the last 20 lines of ${megabytes} MB`,
      samples: rounds.flatMap((round) => round.gaps),
      unit: "ms",
      against,
      target: { atMost: 2 },
    },
    {
      work: "Its peak memory, above that for a small file",
      samples: rounds.flatMap((round) => round.peakMegabytes).map((peak) => peak - floor),
      unit: "MB",
      target: { under: 10 },
    },
  ];
}

export async function request(small: World): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [agent, under] of Object.entries({ coder: 15, compact: 6 })) {
    await measureRound(small, [], { agent });
    const samples = small.model.requests.map(({ body }) => Buffer.byteLength(JSON.stringify(body)) / 1000);
    figures.push({ work: `The first request of \`${agent}\``, samples, unit: "kB", target: { under } });
  }
  return figures;
}
