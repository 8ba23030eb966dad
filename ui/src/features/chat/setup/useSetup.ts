import { useRef, useState } from "react";
import { type Agent, type ConfigureSession, call, type Mode, type Session } from "../../../api";
import { DEFAULT_AGENT } from "../../../kit/agents";
import { useStored } from "../../../kit/stored";
import { showError } from "../../../kit/toast";

export interface Choice {
  agent: string;
  mode: Mode;
}

export interface SessionSetup extends Choice {
  folders: string[];
  /** What was chosen for a session that does not exist yet, unless it is the usual. */
  unsent: Choice | null;
  choose(choice: Partial<Choice>): void;
  /** Starts the session if need be. It rejects with the reason. */
  configure(change: Omit<ConfigureSession, "workspace" | "session">): Promise<void>;
  /** Waits for the changes on their way, which a prompt must not overtake. */
  settled(): Promise<unknown>;
  /** The next new session keeps the agent, and begins in Build again. */
  forgetMode(): void;
}

const USUAL: Choice = { agent: DEFAULT_AGENT, mode: "build" };
const NO_FOLDERS: string[] = [];

export interface SetupSource {
  workspace: string;
  id: string | null;
  /** Null while it loads. */
  session: Session | null;
  agents: Agent[] | null;
  onStarted(session: string): void;
}

/** The agent, mode and folders of the chat's session, or of the one that its first prompt will start. */
export function useSetup({ workspace, id, session, agents, onStarted }: SetupSource): SessionSetup {
  const [stored, store] = useStored("chat.setup.new", USUAL);
  const gone = agents !== null && !agents.some(({ name }) => name === stored.agent);
  const fresh: Choice = { agent: gone ? DEFAULT_AGENT : stored.agent, mode: stored.mode };
  const unsent = id === null && (fresh.agent !== USUAL.agent || fresh.mode !== USUAL.mode) ? fresh : null;

  // While a session loads, the pickers stay as they were.
  const [shown, setShown] = useState(fresh);
  const { agent, mode } = id === null ? fresh : (session ?? shown);
  if (agent !== shown.agent || mode !== shown.mode) setShown({ agent, mode });

  /** Gives the session that the changes so far went to, for a change made before the chat shows it. */
  const queue = useRef<Promise<string | null> | null>(null);

  async function configure(change: Parameters<SessionSetup["configure"]>[0]): Promise<void> {
    const earlier = queue.current;
    const work = async (): Promise<string> => {
      const started = await earlier;
      const target = id ?? started ?? undefined;
      const configured = await call("sessions.configure", { workspace, session: target, ...unsent, ...change });
      if (target === undefined) onStarted(configured.id);
      return configured.id;
    };
    const done = work();
    const turn = done.then(
      (configured) => (id === null ? configured : null),
      () => earlier,
    );
    queue.current = turn;
    await done.finally(() => {
      if (queue.current === turn) queue.current = null;
    });
  }

  return {
    agent,
    mode,
    folders: session?.folders ?? NO_FOLDERS,
    unsent,
    choose: (choice) => (id === null ? store({ ...fresh, ...choice }) : void configure(choice).catch(showError)),
    configure,
    settled: async () => queue.current,
    forgetMode: () => store({ ...fresh, mode: USUAL.mode }),
  };
}
