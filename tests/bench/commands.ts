import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { call, say, shell } from "../support/model";
import type { Server } from "../support/server";
import type { World } from "../support/world";
import type { Figure } from "./figures";
import { type Amounts, measureCommands, measureRound, memoryOf, repeat, timedByShell } from "./measure";

const BARE = "bwrap --ro-bind / / --dev /dev --bind /tmp /tmp --bind . $PWD bash -c true";

/** The three take turns, so that a slow spell falls on all. */
export async function sandbox(small: World): Promise<Figure[]> {
  const work = "A sandboxed `true`";
  if (process.platform !== "linux") return [{ work, samples: [], unit: "ms" }];
  const status = await small.cli("call", "workspace.sandbox", JSON.stringify({ workspace: small.workspace }));
  assert.equal(JSON.parse(status.stdout).kind, "bubblewrap", status.stdout);

  const turns = await repeat(3, async () => ({
    // The first command also waits for the login environment and the trial of the sandbox.
    known: (await measureRound(small, Array(16).fill(shell("true")))).gaps.slice(1),
    unknown: await measureCommands(small, 15),
    bare: await timedByShell(small, 15, BARE),
  }));
  const against = { name: "`bwrap … bash -c true`", samples: turns.flatMap(({ bare }) => bare) };
  return [
    { work, samples: turns.flatMap(({ known }) => known), unit: "ms", against, target: { atMost: 2 } },
    {
      work: "A sandboxed command that may write, with its scans",
      samples: turns.flatMap(({ unknown }) => unknown),
      unit: "ms",
      against,
    },
  ];
}

export async function output(small: World, { megabytes }: Amounts): Promise<Figure[]> {
  const work = `${megabytes} MB of a command's output`;
  if (process.platform !== "linux") return [{ work, samples: [], unit: "ms" }];
  const flood = `yes 'Compiling one more of the many parts of a very large project' | head -c ${megabytes}000000`;
  const taken = await repeat(3, async () => {
    const server = await small.serve();
    await serveCommand(small, server, "true");
    const before = memoryOf(server, "VmRSS");
    const round = await serveCommand(small, server, `${flood}; echo; echo The end`);
    assert.match(round.result, /^Exit code: 0\n.*The end/s);
    const growth = memoryOf(server, "VmHWM") - before;
    await server.stop();
    const piped = await timedByShell(small, 1, `${flood} | cat > /dev/null`);
    const logged = await timedByShell(small, 1, `${flood} | { head -c 64M > "$(mktemp)"; cat > /dev/null; }`);
    return { ...round, growth, piped, logged };
  });
  return [
    {
      work,
      samples: taken.map(({ gap }) => gap),
      unit: "ms",
      against: { name: "a pipe into `cat`", samples: taken.flatMap(({ piped }) => piped) },
      target: { atMost: 2 },
    },
    {
      work: "The same",
      samples: taken.map(({ gap }) => gap),
      unit: "ms",
      against: { name: "a pipe that keeps 64 MiB, as the log does", samples: taken.flatMap(({ logged }) => logged) },
    },
    {
      work: "Growth of `belay serve` meanwhile",
      samples: taken.map(({ growth }) => growth),
      unit: "MB",
      target: { under: 30 },
    },
    {
      work: "Its slowest answer meanwhile",
      samples: taken.map(({ slowest }) => slowest),
      unit: "ms",
      target: { under: 100 },
    },
  ];
}

/** Runs a round of one command, and asks for the sessions until it has ended. */
async function serveCommand({ model, workspace }: World, server: Server, command: string) {
  model.requests.length = 0;
  model.script(call("run_shell", { command, timeout: 3600 }), say("Done."));
  await server.call("rounds.start", { workspace, prompt: "Run it", approvals: "allow" });
  let slowest = 0;
  for (let running = true; running; ) {
    await sleep(50);
    const start = performance.now();
    running = (await server.call("sessions.list", { workspace })).some((session) => session.running);
    slowest = Math.max(slowest, performance.now() - start);
  }
  const [first, second] = model.requests;
  const gap = Number(second?.receivedAt) - Number(first?.answeredAt);
  return { gap, slowest, result: second?.body.messages.at(-1)?.content ?? "" };
}
