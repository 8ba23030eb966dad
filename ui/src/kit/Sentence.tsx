import type { ReactNode } from "react";

/** Belay's sentences are written for the terminal too, with names and commands between backticks. */
export function Sentence({ children }: { children: string }): ReactNode {
  return children.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
