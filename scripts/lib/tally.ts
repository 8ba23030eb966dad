export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

export const NONE: Tally = { passed: 0, failed: 0, skipped: 0 };

export function sum(tallies: Tally[]): Tally {
  const total = (key: keyof Tally): number => tallies.reduce((count, tally) => count + tally[key], 0);
  return { passed: total("passed"), failed: total("failed"), skipped: total("skipped") };
}

export function describe({ passed, failed, skipped }: Tally): string {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

/** A runner that crashed, or that found no test, has failed whatever it counted. */
export function settle(tally: Tally, status: number): Tally {
  const broken = status !== 0 || tally.passed + tally.skipped === 0;
  return broken ? { ...tally, failed: Math.max(tally.failed, 1) } : tally;
}

export function fromCargo(output: string): Tally {
  const lines = output.matchAll(/^test result: .*? (\d+) passed; (\d+) failed; (\d+) ignored/gm);
  return sum(
    [...lines].map((line) => ({ passed: Number(line[1]), failed: Number(line[2]), skipped: Number(line[3]) })),
  );
}

export function fromVitest(json: string): Tally {
  const report = JSON.parse(json);
  const skipped = report.numPendingTests + report.numTodoTests;
  return { passed: report.numPassedTests, failed: report.numFailedTests, skipped };
}

export function fromPlaywright(json: string): Tally {
  const { stats } = JSON.parse(json);
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped };
}
