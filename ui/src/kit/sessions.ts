import { call, type ForkSession, type Session } from "../api";
import { withCancel } from "./progress";

/** One session as it stands, without its events. It rejects with `not_found` if it has been deleted. */
export async function readSession(session: string): Promise<Session> {
  return (await call("sessions.events", { session, after: Number.MAX_SAFE_INTEGER })).session;
}

/** Null when the user cancelled it. */
export function requestFork(request: ForkSession): Promise<Session | null> {
  return withCancel("Forking the session", (ticket) => call("sessions.fork", { ...request, ticket }));
}
