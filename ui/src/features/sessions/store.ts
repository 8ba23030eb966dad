import { create } from "zustand";
import type { ShelfName } from "./shelves";

/** What the user is being asked. */
export type Question = { kind: "rename" | "delete"; session: string } | { kind: "relink" };

interface View {
  question: Question | null;
  shelf: ShelfName;
  /** What the history is searched for. It outlasts a visit to another view. */
  text: string;
  everywhere: boolean;
}

export const useSessionsView = create<View>(() => ({ question: null, shelf: "active", text: "", everywhere: false }));

export function ask(question: Question | null): void {
  useSessionsView.setState({ question });
}

export function showShelf(shelf: ShelfName): void {
  useSessionsView.setState({ shelf, text: "" });
}
