import { Component, type ReactNode, Suspense } from "react";
import { toWireError, type WireError } from "../api";
import { ErrorState, Loading } from "../kit/states";

interface BoundaryProps {
  /** As the subject of a sentence, such as "The chat". */
  name: string;
  children: ReactNode;
}

/** Keeps a pane's failure, or its loading, from taking the window with it. */
export class Boundary extends Component<BoundaryProps, { error: WireError | null }> {
  override state: { error: WireError | null } = { error: null };

  static getDerivedStateFromError(thrown: unknown): { error: WireError } {
    return { error: toWireError(thrown) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
    const message = `${this.props.name} failed: ${error.message}`;
    return <ErrorState error={{ ...error, message }} onRetry={() => this.setState({ error: null })} />;
  }
}
