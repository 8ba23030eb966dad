import { call } from "../../../api";
import { showError } from "../../../kit/toast";
import type { Subagent } from "../transcript/transcript";

export function stopSubagent({ session }: Subagent): void {
  call("rounds.stop", { session }).catch(showError);
}
