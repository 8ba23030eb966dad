import { create } from "zustand";
import type { Session } from "../../api";

/** The session that the user is being asked about. */
export const useDeletion = create<{ session: Session | null }>(() => ({ session: null }));

export function askToDelete(session: Session | null): void {
  useDeletion.setState({ session });
}
