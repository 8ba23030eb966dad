import { useLayoutEffect, useRef, useState } from "react";
import {
  type Agent,
  type ConfigureSession,
  call,
  type Effort,
  type ExternalAgent,
  type Mode,
  type Providers,
  type Session,
} from "../../../api";
import { DEFAULT_AGENT } from "../../../kit/agents";
import { useExternalAgents } from "../../../kit/externalAgents";
import { useNotices, useWindowEvent } from "../../../kit/notices";
import { useStored } from "../../../kit/stored";
import { showError } from "../../../kit/toast";
import { type Answer, useAnswer } from "../../../kit/useAnswer";

export interface Choice {
  agent: string;
  mode: Mode;
  /** Empty for the default one. */
  provider: string;
  /** Empty for the provider's. */
  model: string;
  effort: Effort;
}

export interface SessionSetup extends Choice {
  folders: string[];
  worktree: string | null;
  providers: Answer<Providers>;
  externals: Answer<ExternalAgent[]>;
  /** The agent of this name, if it is an external one. */
  externalOf(agent: string): ExternalAgent | null;
  /** Belay's own loop runs the agent, so the mode, the model and the tools apply. False while that is not known. */
  native: boolean;
  /** What was chosen for a session that does not exist yet, unless it is the usual. */
  unsent: Partial<Choice> | null;
  choose(choice: Partial<Choice>): void;
  /** For the next new session, whichever is shown now. */
  chooseForNew(choice: Partial<Choice>): void;
  /** Starts the session if need be. It rejects with the reason. */
  configure(change: Omit<ConfigureSession, "workspace" | "session">): Promise<void>;
  /** Makes another session, with what was chosen for new ones, and gives its id. */
  startIn(worktree: string): Promise<string>;
  /** Waits for the changes on their way, which a prompt must not overtake. */
  settled(): Promise<unknown>;
  /** The next new session keeps the agent and the model, and begins in Build again. */
  forgetMode(): void;
}

const USUAL: Choice = { agent: DEFAULT_AGENT, mode: "build", provider: "", model: "", effort: "default" };
const NO_FOLDERS: string[] = [];

export interface SetupSource {
  workspace: string;
  id: string | null;
  /** Null while it loads. */
  session: Session | null;
  agents: Agent[] | null;
  onStarted(session: string): void;
}

function differences(choice: Choice, from: Choice): Partial<Choice> | null {
  const changed = Object.entries(choice).filter(([key, value]) => from[key as keyof Choice] !== value);
  return changed.length > 0 ? Object.fromEntries(changed) : null;
}

function choiceOf({ agent, mode, provider, model, effort }: Session): Choice {
  return { agent, mode, provider: provider ?? "", model: model ?? "", effort };
}

/** The agent, mode, model and folders of the chat's session, or of the one that its first prompt will start. */
export function useSetup({ workspace, id, session, agents, onStarted }: SetupSource): SessionSetup {
  const providers = useAnswer("models.providers", {});
  useNotices((notice) => (notice.type === "settings_changed" || notice.type === "lagged") && providers.reload());
  useWindowEvent("focus", providers.reload);

  const externals = useExternalAgents();
  const isOwn = (name?: string): boolean => name === DEFAULT_AGENT || Boolean(agents?.some((one) => one.name === name));
  const externalOf = (name?: string): ExternalAgent | null =>
    (!isOwn(name) && externals.value?.find((one) => one.name === name)) || null;

  const [stored, store] = useStored<Partial<Choice> & { beside?: string }>("chat.setup.new", USUAL);
  const known = providers.value?.providers;
  const usual = known?.find((provider) => provider.is_default);
  // A model that was picked for new sessions gives way when Settings names another default.
  const beside = known ? `${usual?.name}/${usual?.model}` : stored.beside;
  const outdated = stored.beside !== beside || known?.every(({ name }) => name !== (stored.provider || usual?.name));
  const gone = agents !== null && externals.current && !isOwn(stored.agent) && !externalOf(stored.agent);
  const { provider, model, effort } = outdated ? USUAL : { ...USUAL, ...stored };
  const agent = (!gone && stored.agent) || USUAL.agent;
  const kept: Choice = { agent, mode: stored.mode ?? USUAL.mode, provider, model, effort };
  const fresh = externalOf(agent) ? { ...USUAL, agent } : kept;
  const unsent = id === null ? differences(fresh, USUAL) : null;

  // While a session loads, the pickers stay as they were.
  const [shown, setShown] = useState(fresh);
  const recorded = id === null ? fresh : session ? choiceOf(session) : shown;
  if (differences(recorded, shown)) setShown(recorded);

  // A choice shows at once, so that a second press of a key goes on from the first.
  const [ahead, setAhead] = useState<{ id: string; choice: Partial<Choice>; doneAt?: Session | null } | null>(null);
  const latest = useRef(session);
  useLayoutEffect(() => {
    latest.current = session;
  }, [session]);
  const caughtUp =
    ahead?.doneAt !== undefined &&
    (ahead.doneAt !== session || !differences({ ...recorded, ...ahead.choice }, recorded));
  if (ahead && (ahead.id !== id || caughtUp)) setAhead(null);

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

  function chooseFor(id: string, change: Partial<Choice>): void {
    const next = { id, choice: { ...ahead?.choice, ...change } };
    setAhead(next);
    configure(change).then(
      () => setAhead((now) => (now === next ? { ...next, doneAt: latest.current } : now)),
      (thrown) => {
        setAhead(null);
        showError(thrown);
      },
    );
  }

  const chosen = { ...recorded, ...ahead?.choice };
  const chooseForNew = (choice: Partial<Choice>): void => store({ ...kept, ...choice, beside });
  return {
    ...chosen,
    providers,
    externals,
    externalOf,
    native: isOwn(chosen.agent) || (externals.current && !externalOf(chosen.agent)),
    folders: session?.folders ?? NO_FOLDERS,
    worktree: session?.worktree ?? null,
    unsent,
    choose(choice) {
      if (id === null) chooseForNew(choice);
      else chooseFor(id, externalOf(choice.agent) ? { ...choice, mode: "build" } : choice);
    },
    chooseForNew,
    configure,
    startIn: async (worktree) =>
      (await call("sessions.configure", { workspace, ...differences(fresh, USUAL), worktree })).id,
    settled: async () => queue.current,
    forgetMode: () => chooseForNew({ mode: USUAL.mode }),
  };
}
