import { readSession } from "../../kit/sessions";

export async function countRounds(session: string): Promise<number> {
  return (await readSession(session)).rounds;
}
