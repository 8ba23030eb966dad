import { stripVTControlCharacters } from "node:util";
import type { JSONReport, JSONReportSuite } from "@playwright/test/reporter";
import type { JsonTestResults } from "vitest/node";

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
  /** The failed tests, each with why. A log that is cut to its end still has them. */
  failures?: string[];
}

const MOST_LINES_OF_A_REASON = 12;

export const NONE: Tally = { passed: 0, failed: 0, skipped: 0 };

export function sum(tallies: Tally[]): Tally {
  const total = (key: "passed" | "failed" | "skipped"): number =>
    tallies.reduce((count, tally) => count + tally[key], 0);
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
  const total = sum(
    [...lines].map((line) => ({ passed: Number(line[1]), failed: Number(line[2]), skipped: Number(line[3]) })),
  );
  const failed = output.matchAll(/^---- (\S+) stdout ----\n(.*?)\n(?=\n---- |\n+failures:)/gms);
  return { ...total, failures: [...failed].map(([, name = "", reason]) => failure(name, reason)) };
}

function failure(name: string, reason = ""): string {
  const lines = stripVTControlCharacters(reason)
    .split("\n")
    .filter((line) => line.trim());
  return [name, ...lines.slice(0, MOST_LINES_OF_A_REASON)].join("\n    ");
}

export function fromVitest(json: string): Tally {
  const report: JsonTestResults = JSON.parse(json);
  const failures = report.testResults
    .flatMap(({ assertionResults }) => assertionResults.filter(({ status }) => status === "failed"))
    .map(({ fullName, failureMessages }) => failure(fullName, failureMessages?.[0]));
  const skipped = report.numPendingTests + report.numTodoTests;
  return { passed: report.numPassedTests, failed: report.numFailedTests, skipped, failures };
}

export function fromPlaywright(json: string): Tally {
  const { stats, suites }: JSONReport = JSON.parse(json);
  const failures = suites.flatMap(failuresOf);
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped, failures };
}

function failuresOf({ specs, suites = [] }: JSONReportSuite): string[] {
  const own = specs
    .filter(({ ok }) => !ok)
    .map(({ file, line, title, tests }) => {
      const error = tests[0]?.results[0]?.error;
      return failure(`${file}:${line} ${title}, at line ${error?.location?.line ?? line}`, error?.message);
    });
  return [...own, ...suites.flatMap(failuresOf)];
}
