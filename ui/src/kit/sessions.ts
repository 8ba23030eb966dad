import { call, type Session } from "../api";

/** One session as it stands, without its events. It rejects with `not_found` if it has been deleted. */
export async function readSession(session: string): Promise<Session> {
  return (await call("sessions.events", { session, after: Number.MAX_SAFE_INTEGER })).session;
}
