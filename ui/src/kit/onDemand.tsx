import { type ComponentType, type ReactNode, useEffect, useState } from "react";
import { Loading } from "./states";

/**
 * A component whose code loads when it is first shown. `React.lazy` would hold it back for 300 ms
 * however fast it loads. A failure goes to the nearest error boundary.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  placeholder: ReactNode = <Loading />,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return function OnDemand(props: Props): ReactNode {
    const [outcome, setOutcome] = useState<{ failure?: unknown }>({});
    const ready = Loaded !== undefined;
    useEffect(() => {
      if (ready) return;
      load().then(
        (component) => {
          Loaded = component;
          setOutcome({});
        },
        (failure: unknown) => setOutcome({ failure }),
      );
    }, [ready]);
    if (outcome.failure) throw outcome.failure;
    return Loaded ? <Loaded {...props} /> : placeholder;
  };
}
