import type { Usage } from "../api";
import { shortCount } from "./format";

/** What is not nothing never reads as nothing, nor what is not all as all. */
export function percent(part: number, whole: number): string {
  if (part <= 0 || whole <= 0) return "0%";
  return `${Math.min(part < whole ? 99 : 100, Math.max(1, Math.round((100 * part) / whole)))}%`;
}

export function dollars(cost: number): string {
  if (cost > 0 && cost < 0.0001) return "<$0.0001";
  return `$${cost.toFixed(cost > 0 && cost < 0.01 ? 4 : 2)}`;
}

/** "31k in · 86% cached · 1.2k out · $0.04". */
export function summarise(usage: Usage): string {
  return [
    `${shortCount(usage.input_tokens)} in`,
    usage.cached_tokens > 0 && `${percent(usage.cached_tokens, usage.input_tokens)} cached`,
    `${shortCount(usage.output_tokens)} out`,
    usage.cost !== null && dollars(usage.cost),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A number of tokens as people write one: "32768", "32,768", "32k" or "1m". */
export function parseTokens(text: string): number | null {
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?)([km])?$/.exec(text.toLowerCase().replace(/[\s,_]/g, "")) ?? [];
  if (digits === undefined || (unit === "" && digits.includes("."))) return null;
  return Math.round(Number(digits) * (unit === "m" ? 1_000_000 : unit === "k" ? 1000 : 1));
}
