import type { ReactNode } from "react";
import { Button } from "../../../kit/Button";
import { Loading } from "../../../kit/states";
import { Problem } from "../Problem";
import type { Whole } from "../transcript/useWhole";

/** Stands in for a large result until it has come. */
export function Unloaded({ whole: { error, reload } }: { whole: Whole<unknown> }): ReactNode {
  if (!error) return <Loading label="Loading the result…" />;
  return (
    <Problem error={error}>
      <Button onClick={reload}>Load the result again</Button>
    </Problem>
  );
}
