import { type ComponentType, type FunctionComponent, type ReactNode, useEffect, useState } from "react";
import { Loading } from "./states";

export type OnDemand<Props> = FunctionComponent<Props> & {
  /** Once the code has come, the first render needs no placeholder. A failure shows when the component does. */
  preload(): void;
};

/**
 * A component whose code loads when it is first shown. `React.lazy` would hold it back for 300 ms
 * however fast it loads. A failure goes to the nearest error boundary.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  placeholder: ReactNode = <Loading />,
): OnDemand<Props> {
  let Loaded: ComponentType<Props> | undefined;
  async function obtain(): Promise<void> {
    Loaded = await load();
  }
  function OnDemand(props: Props): ReactNode {
    const [outcome, setOutcome] = useState<{ failure?: unknown }>({});
    const ready = Loaded !== undefined;
    useEffect(() => {
      if (ready) return;
      obtain().then(
        () => setOutcome({}),
        (failure: unknown) => setOutcome({ failure }),
      );
    }, [ready]);
    if (outcome.failure) throw outcome.failure;
    return Loaded ? <Loaded {...props} /> : placeholder;
  }
  return Object.assign(OnDemand, { preload: () => void obtain().catch(() => undefined) });
}
