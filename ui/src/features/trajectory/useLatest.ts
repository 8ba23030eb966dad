import { useEffect, useEffectEvent, useState } from "react";
import { toWireError, type WireError } from "../../api";
import { coalesce } from "../../kit/coalesce";

export interface Latest<Value> {
  /** It stays while the next is on its way. */
  value: Value | null;
  error: WireError | null;
  /** The value or the error belongs to the present subject. */
  current: boolean;
  reload(): void;
}

/**
 * Reads again when the subject or its version changes, one reading at a time. Scrubbing passes hundreds of steps
 * in a second, and those that it has left before their turn are never asked for.
 */
export function useLatest<Value>(subject: string, version: unknown, read: () => Promise<Value>): Latest<Value> {
  type State = { subject: string | null; value: Value | null; error: WireError | null };
  const [state, setState] = useState<State>({ subject: null, value: null, error: null });
  const readNow = useEffectEvent(async () => {
    try {
      setState({ subject, value: await read(), error: null });
    } catch (thrown) {
      setState({ subject, value: null, error: toWireError(thrown) });
    }
  });
  const [reload] = useState(() => coalesce(() => readNow()));
  useEffect(() => reload(), [reload, subject, version]);
  return { value: state.value, error: state.error, current: state.subject === subject, reload };
}
