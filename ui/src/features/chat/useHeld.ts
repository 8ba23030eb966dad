import { useState } from "react";

/** The value as it was when the hold began. Rewriting selected text would drop the selection. */
export function useHeld<Value>(value: Value, hold: boolean): Value {
  const [held, setHeld] = useState<{ value: Value } | null>(null);
  if (hold !== (held !== null)) setHeld(hold ? { value } : null);
  return hold && held ? held.value : value;
}
