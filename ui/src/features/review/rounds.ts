import { call } from "../../api";

export async function countRounds(workspace: string, session: string): Promise<number> {
  const sessions = await call("sessions.list", { workspace });
  return sessions.find(({ id }) => id === session)?.rounds ?? 0;
}
