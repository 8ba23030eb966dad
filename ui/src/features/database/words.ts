import { formatElapsed } from "../../kit/format";

/** "9 ms", "2.4 s", "2 min 5 s". */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${milliseconds} ms`;
  return milliseconds < 60_000 ? `${(milliseconds / 1000).toFixed(1)} s` : formatElapsed(milliseconds);
}

/** The start of some SQL, on one line. */
export function oneLine(sql: string): string {
  return sql.slice(0, 600).trim().replace(/\s+/g, " ").slice(0, 200);
}
