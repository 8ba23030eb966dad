import type { ComponentProps, ReactNode } from "react";
import { keysOf, useChangedKeys, useWayTo } from "./bindings";
import type { BoundId } from "./defaultKeys";
import { formatKeys } from "./keys";

/** What a control shows as its keys. It binds nothing. */
export interface Hinted {
  /** The command that the control runs, whose keys the user can change. */
  keysOf?: BoundId;
  /** Keys that are the control's own, such as a form's Enter. */
  keys?: string;
}

export function KeysHint({ keysOf: id, keys, ...rest }: Hinted & ComponentProps<"span">): ReactNode {
  const shown = useChangedKeys(() => (id ? keysOf(id) : keys));
  return shown ? <span {...rest}>{formatKeys(shown)}</span> : null;
}

export function WayTo({ id }: { id: BoundId }): ReactNode {
  return useWayTo(id);
}
