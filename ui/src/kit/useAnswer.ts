import { useCallback, useEffect, useState } from "react";
import { call, type Methods, toWireError, type WireError } from "../api";

export interface Answer<Value> {
  /** The latest that came, which stays while the next is on its way and after a failure. */
  value: Value | null;
  error: WireError | null;
  /** The value or the error belongs to the present parameters. */
  current: boolean;
  reload(): void;
}

/** What a method answers, asked again when the parameters change. With null, nothing is asked. */
export function useAnswer<Name extends keyof Methods>(
  method: Name,
  parameters: Methods[Name]["parameters"] | null,
): Answer<Methods[Name]["result"]> {
  type State = { asked: string | null; value: Methods[Name]["result"] | null; error: WireError | null };
  const [state, setState] = useState<State>({ asked: null, value: null, error: null });
  const [reloads, setReloads] = useState(0);
  const asked = parameters && JSON.stringify(parameters);

  useEffect(() => {
    if (asked === null) return;
    let wanted = true;
    call(method, JSON.parse(asked)).then(
      (value) => wanted && setState({ asked, value, error: null }),
      (thrown) => wanted && setState(({ value }) => ({ asked, value, error: toWireError(thrown) })),
    );
    return () => {
      wanted = false;
    };
  }, [method, asked, reloads]);

  const reload = useCallback(() => setReloads((count) => count + 1), []);
  return { value: state.value, error: state.error, current: asked !== null && state.asked === asked, reload };
}
