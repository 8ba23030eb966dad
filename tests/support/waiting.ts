import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

export async function until(what: string, holds: () => unknown, everyMs = 20): Promise<void> {
  const start = performance.now();
  while (!(await holds())) {
    assert(performance.now() - start < PATIENCE_MS, `Waited in vain for ${what}.`);
    await sleep(everyMs);
  }
}
