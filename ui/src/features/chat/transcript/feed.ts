import {
  type Event,
  type Notice,
  type ReadEvents,
  type Session,
  type SessionEvents,
  toWireError,
  type WireError,
} from "../../../api";
import { extendLog, type Log } from "./log";
import { applyEvents, interrupt } from "./reduce";
import { type Checklist, emptyTranscript, isTransient, latestWith, type Transcript } from "./transcript";

/** About how many events are read at a time. */
const PAGE = 400;
/** With this many, the log is worth cutting back to a page. */
const LONG = 1.25 * PAGE;

export interface FeedState {
  /** Null until the first load is back. */
  transcript: Transcript | null;
  session: Session | null;
  /** Why the latest load failed. */
  error: WireError | null;
  log: Log;
  /** The rounds before this one are not loaded, and this is why the latest try failed. Null once all are. */
  earlier: { before: number; error: WireError | null } | null;
  /** The latest checklist when rounds were last let go, as it may have been in one of them. */
  checklist: Checklist | null;
}

export const UNLOADED: FeedState = {
  transcript: null,
  session: null,
  error: null,
  log: [],
  earlier: null,
  checklist: null,
};

export interface FeedSource {
  load(part: Pick<ReadEvents, "after" | "before_round" | "latest">): Promise<SessionEvents>;
  onNotice(handler: (notice: Notice) => void): () => void;
  /** Runs the work a little later, so that a burst of events costs one render. */
  defer(work: () => void): void;
}

export interface Feed {
  reload(): void;
  /** Loads one more page, or all the pages down to a round. */
  loadEarlier(round?: number): void;
  /** Lets go of all but the last page, so that a long session costs no more than one that was just opened. */
  shorten(): void;
  close(): void;
}

/** A prompt may give the session its title, and another agent or mode. A call may move it. */
function changesSession(event: Event): boolean {
  if (event.type === "call_end") return event.detail.moved_to !== undefined;
  return event.type === "configured" || event.type === "round_start";
}

function earlierOf({ earlier }: SessionEvents): FeedState["earlier"] {
  return earlier === undefined ? null : { before: earlier, error: null };
}

/** Follows one session, from its last page on. It listens before it loads, so no event falls between the two. */
export function followSession(session: string, source: FeedSource, publish: (state: FeedState) => void): Feed {
  let recorded = emptyTranscript;
  let state: FeedState = UNLOADED;
  let log: Log = [];
  /** No process runs its last round. */
  let orphaned = false;
  /** While earlier pages are being read: the round that they have to reach. */
  let sought: number | null = null;
  let arrived: Event[] = [];
  let seen = new Set<number>();
  /** The load whose answer counts. Events wait while there is one, and after a failed one. */
  let loading: symbol | null = null;
  let describing: symbol | null = null;
  let closed = false;

  function update(change: Partial<FeedState>): void {
    state = { ...state, ...change };
    publish(state);
  }

  function show(change: Partial<FeedState>): void {
    update({ ...change, transcript: orphaned ? interrupt(recorded) : recorded, log });
  }

  function take(events: Event[]): void {
    for (const event of events) if (!isTransient(event)) seen.add(event.sequence);
    recorded = applyEvents(recorded, events);
    log = extendLog(log, events);
  }

  /** A later event can change any round before it, as a restore or a fork does, so pages are not simply joined. */
  function rebuild(events: Event[]): void {
    [recorded, log, seen] = [emptyTranscript, [], new Set()];
    take(events);
  }

  async function load(): Promise<void> {
    const attempt = Symbol();
    loading = attempt;
    describing = null;
    arrived = [];
    // What was loaded stays loaded, so that a reload takes nothing from under the reader.
    const after = log[0] && (state.earlier ? log[0].sequence - 1 : 0);
    try {
      const loaded = await source.load(after === undefined ? { latest: PAGE } : { after });
      if (closed || loading !== attempt) return;
      loading = null;
      orphaned = !loaded.session.running && arrived.length === 0;
      if (arrived.some(changesSession)) void describe();
      const held = new Map(log.map((event) => [event.sequence, event]));
      const events = loaded.events.map((event) => (event.abridged && held.get(event.sequence)) || event);
      rebuild([...log.filter(({ sequence }) => sequence <= (after ?? 0)), ...events, ...arrived.splice(0)]);
      show({ session: loaded.session, error: null, earlier: after === undefined ? earlierOf(loaded) : state.earlier });
    } catch (thrown) {
      if (!closed && loading === attempt) update({ error: toWireError(thrown) });
    }
  }

  async function loadEarlier(round = Number.POSITIVE_INFINITY): Promise<void> {
    const reading = sought !== null;
    let { earlier } = state;
    if (!earlier) return;
    sought = Math.min(round, sought ?? round);
    if (reading) return;
    if (earlier.error) update({ earlier: { ...earlier, error: null } });
    const pages: Event[][] = [];
    do {
      try {
        const page = await source.load({ before_round: earlier.before, latest: PAGE });
        pages.push(page.events);
        earlier = earlierOf(page);
      } catch (thrown) {
        earlier = earlier && { ...earlier, error: toWireError(thrown) };
      }
      if (closed) return;
    } while (earlier && !earlier.error && earlier.before > sought);
    sought = null;
    rebuild([...pages.flat(), ...log]);
    show({ earlier });
  }

  function shorten(): void {
    if (closed || loading || sought !== null || log.length < LONG) return;
    const first = log.findLastIndex(({ type }, index) => type === "round_start" && index <= log.length - PAGE);
    const before = log[first]?.round;
    if (before === undefined || !log.slice(0, first).some(({ type }) => type === "round_start")) return;
    const checklist = latestWith(recorded, "checklist")?.checklist ?? state.checklist;
    rebuild(log.slice(first));
    show({ earlier: { before, error: null }, checklist });
  }

  /** Reads the session's title and setup again, without its events. */
  async function describe(): Promise<void> {
    const attempt = Symbol();
    describing = attempt;
    try {
      const { session } = await source.load({ after: Number.MAX_SAFE_INTEGER });
      if (!closed && describing === attempt) update({ session });
    } catch (thrown) {
      if (!closed && describing === attempt) update({ error: toWireError(thrown) });
    }
  }

  function flush(): void {
    if (closed || loading || arrived.length === 0) return;
    // Two processes may write to one session, so an event can come after a newer one.
    const late = (event: Event): boolean =>
      event.sequence <= recorded.sequence && !isTransient(event) && !seen.has(event.sequence);
    if (arrived.some(late)) {
      void load();
      return;
    }
    // Without the earlier rounds, only the session knows what it has spent.
    const tells = (event: Event): boolean => changesSession(event) || (event.type === "round_end" && !!state.earlier);
    if (arrived.some((event) => event.sequence > recorded.sequence && tells(event))) void describe();
    orphaned = false;
    take(arrived.splice(0));
    show({});
  }

  const stopListening = source.onNotice((notice) => {
    if (notice.type === "lagged") void load();
    if (notice.type !== "event" || notice.event.session !== session) return;
    if (arrived.push(notice.event) === 1) source.defer(flush);
  });
  void load();

  return {
    reload: () => void load(),
    loadEarlier: (round) => void loadEarlier(round),
    shorten,
    close() {
      closed = true;
      stopListening();
    },
  };
}
