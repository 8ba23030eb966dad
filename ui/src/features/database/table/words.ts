import { countOf, grouped } from "../../../kit/format";

/** "First 500 rows · 9 ms", or with a count "500 of 1,284 rows · 9 ms". */
export function rowsInWords(rows: number, more: boolean, milliseconds: number, total?: number): string {
  const time = milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  if (!more) return `${countOf(rows, "row")} · ${time}`;
  if (total === undefined) return `First ${countOf(rows, "row")} · ${time}`;
  return `${grouped(rows)} of ${countOf(total, "row")} · ${time}`;
}
