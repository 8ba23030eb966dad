import type { RoundSummary } from "../../api";
import { countOf } from "../../kit/format";
import { summarise } from "../../kit/usage";
import { duration } from "../../kit/wording";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const dateOf = (time: number): string => DATE.format(time);

/** "32 s · 31k in · 1.2k out · 3 files". */
export function figuresOf({ began, ended, usage, files }: RoundSummary): string {
  return [
    ended === null ? "running" : duration(ended - began),
    usage.input_tokens + usage.output_tokens > 0 && summarise(usage),
    files.length > 0 && countOf(files.length, "file"),
  ]
    .filter(Boolean)
    .join(" · ");
}
