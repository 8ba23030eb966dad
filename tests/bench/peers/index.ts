import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPeers } from "../../../scripts/lib/peers";
import { buildEnvironment, type Command, runStep, succeeds } from "../../../scripts/lib/run";
import { cliProgram } from "../../support/paths";
import type { Figure } from "../figures";
import type { Size } from "../tree";

const OFFLINE: Command = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** All three agents and their model run in one network namespace, so that they are treated alike. */
export async function peers(sizes: Size[]): Promise<Figure[]> {
  if (process.platform !== "linux") return [{ work: "Codex and opencode", samples: [], unit: "ms" }];
  if (!succeeds(...OFFLINE, "true")) {
    const shortfall = "they are run only offline, and `unshare --map-root-user --net ip link set lo up` fails here";
    return [{ work: "Codex and opencode", samples: [], unit: "ms", shortfall }];
  }
  await installPeers();
  const folder = mkdtempSync(join(tmpdir(), "belay-peers-"));
  try {
    const report = join(folder, "figures.json");
    const program = fileURLToPath(new URL("offline.ts", import.meta.url));
    await runStep(
      [...OFFLINE, process.execPath, "--import", "tsx", program, report, JSON.stringify(sizes)],
      "The comparison with Codex and opencode failed: see the error above.",
      { environment: { ...buildEnvironment, BELAY_BIN: cliProgram() } },
    );
    return JSON.parse(readFileSync(report, "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
