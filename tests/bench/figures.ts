export interface Figure {
  work: string;
  samples: number[];
  unit: "ms" | "kB" | "MB" | "MiB" | "%" | "ticks" | "notices" | "nodes";
  /** What it is compared with, measured in the same run. The target is then for the ratio of the medians. */
  against?: { name: string; samples: number[] };
  /** `atMostMore` is for the difference of the medians. */
  target?: { under: number } | { atMost: number } | { atMostMore: number };
  /** How the work fell short of what was asked. It then misses its target, however fast it was. */
  shortfall?: string;
}

export const counted = (count: number): string => count.toLocaleString("en-US");

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

function judged({ samples, against, target }: Figure): number {
  if (target && "atMostMore" in target) return median(samples) - median(against?.samples ?? [0]);
  return median(samples) / (against ? median(against.samples) : 1);
}

/** Undefined for a figure with no target, or one that this platform cannot measure. */
export function meetsTarget(figure: Figure): boolean | undefined {
  const { target, samples } = figure;
  if (figure.shortfall) return false;
  if (!target || samples.length === 0 || figure.against?.samples.length === 0) return undefined;
  if ("under" in target) return judged(figure) < target.under;
  return judged(figure) <= ("atMost" in target ? target.atMost : target.atMostMore);
}

function comparison(figure: Figure): string {
  const value = judged(figure);
  if (figure.target && "atMostMore" in figure.target)
    return `${value < 0 ? "" : "+"}${value.toFixed(1)} ${figure.unit}`;
  return `${value.toFixed(value < 0.1 ? 3 : 2)}×`;
}

function limitOf({ target, against, unit }: Figure): string {
  if (!target) return "";
  if ("atMostMore" in target) return `at most ${target.atMostMore} ${unit} more`;
  const [words, value] = "under" in target ? ["under", target.under] : ["at most", target.atMost];
  return `${words} ${Number(value.toFixed(2))}${against ? "×" : ` ${unit}`}`;
}

function spread(samples: number[], unit: string): string {
  const show = (value: number): string =>
    value.toFixed(Math.abs(value) < 100 && !["ticks", "notices", "nodes"].includes(unit) ? 1 : 0);
  const range = `${show(Math.min(...samples))} to ${show(Math.max(...samples))}, ${samples.length} samples`;
  return `${show(median(samples))} ${unit}${samples.length > 1 ? ` (${range})` : ""}`;
}

function row(figure: Figure): string[] {
  const { work, samples, unit, against, shortfall } = figure;
  const missed = shortfall ? `MISSED: ${shortfall}` : "";
  if (samples.length === 0) return [work, `not measured on ${process.platform}`, "", "", "", missed];
  if (against?.samples.length === 0) return [work, spread(samples, unit), `${against.name}: not measured`, "", "", ""];
  const limit = limitOf(figure);
  return [
    work,
    spread(samples, unit),
    against ? `${against.name}: ${spread(against.samples, unit)}` : "",
    against ? comparison(figure) : "",
    limit,
    missed || (limit && (meetsTarget(figure) ? "met" : "MISSED")),
  ];
}

/** A Markdown table that also lines up in a terminal. */
export function table(figures: Figure[]): string {
  const head = ["Work", "Belay: median (range)", "Against", "Ratio", "Target", "Result"];
  const rows = figures.map(row);
  const widths = head.map((title, column) =>
    Math.max(title.length, ...rows.map((cells) => cells[column]?.length ?? 0)),
  );
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}
