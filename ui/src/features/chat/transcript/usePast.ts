import { useState } from "react";
import { type Log, type Past, pastAt } from "./log";
import type { Transcript } from "./transcript";

/** The transcript as it was at a replay's moment. Null for none. */
export function usePast(log: Log, moment: number | null): Transcript | null {
  const [held, setHeld] = useState<Past | null>(null);
  const unchanged = held?.log === log && held.moment === moment;
  const past = moment === null ? null : unchanged ? held : pastAt(log, moment, held);
  if (past !== held) setHeld(past);
  return past?.transcript ?? null;
}
