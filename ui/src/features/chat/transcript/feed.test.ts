import { expect, test } from "vitest";
import { ApiError } from "../../../api";
import { end, piece, record, reply, restore, result, start } from "./events.test-support";
import { followSession } from "./feed";
import { pastAt } from "./log";
import { applyEvents } from "./reduce";
import { emptyTranscript, latestRound } from "./transcript";

const events = record(start("go"), piece("a"), piece("b"), reply("ab"), { type: "stop_requested" }, end());
const upTo = (count) => applyEvents(emptyTranscript, events.slice(0, count));

function follow() {
  const loads = [];
  const states = [];
  const deferred = [];
  const handlers = new Set();
  const source = {
    load: (part) => new Promise((resolve, reject) => loads.push({ part, resolve, reject })),
    onNotice(handler) {
      handlers.add(handler);
      return () => handlers.delete(handler);
    },
    defer: (work) => deferred.push(work),
  };
  const feed = followSession("one", source, (state) => states.push(state));
  function notify(...notices) {
    for (const notice of notices) for (const handler of handlers) handler(notice);
    for (const work of deferred.splice(0)) work();
  }
  return {
    feed,
    loads,
    states,
    notify,
    publish: (...published) => notify(...published.map((event) => ({ type: "event", workspace: "/w", event }))),
    async answer(index, loaded, running = true, earlier = undefined) {
      loads[index].resolve({ session: { title: "Title", running }, events: loaded, earlier });
      await Promise.resolve();
    },
  };
}

test("events that arrive during the load are merged with it", async () => {
  const { publish, answer, states } = follow();
  publish(events[1], events[2]);
  expect(states).toEqual([]);
  await answer(0, events.slice(0, 2));
  expect(states).toMatchObject([{ transcript: upTo(3), session: { title: "Title", running: true }, error: null }]);
});

test("a burst is published once, and other sessions are ignored", async () => {
  const { publish, answer, states } = follow();
  await answer(0, events.slice(0, 1));
  publish(events[1], events[2], { ...events[5], session: "other" });
  expect(states.map((state) => state.transcript)).toEqual([upTo(1), upTo(3)]);
});

test("lagging reloads, and only the newest load counts", async () => {
  const { notify, answer, states } = follow();
  notify({ type: "lagged" });
  await answer(1, events, false);
  await answer(0, events.slice(0, 1));
  expect(states.map((state) => state.transcript)).toEqual([upTo(6)]);
});

test("an event that was overtaken reloads, and a repeat or a dropped piece does not", async () => {
  const { publish, answer, loads } = follow();
  await answer(0, events.slice(0, 1));
  publish(events[4]);
  publish(events[0], events[1]);
  expect(loads).toHaveLength(1);
  publish(events[3]);
  expect(loads).toHaveLength(2);
});

test("a round that no process runs is interrupted, until an event shows otherwise", async () => {
  const { publish, answer, states } = follow();
  await answer(0, events.slice(0, 2), false);
  expect(latestRound(states.at(-1).transcript).end.stop).toBe("interrupted");
  publish(events[2]);
  expect(states.at(-1).transcript).toEqual(upTo(3));
});

test("a failed reload keeps the transcript, and skips no event", async () => {
  const { feed, publish, answer, loads, states } = follow();
  await answer(0, events.slice(0, 1));
  feed.reload();
  const error = { code: "io_error", message: "Not connected.", hint: "Reconnect." };
  loads[1].reject(new ApiError(error));
  await Promise.resolve();
  publish(events[5]);
  expect(states.at(-1)).toMatchObject({ transcript: upTo(1), session: { title: "Title", running: true }, error });
  feed.reload();
  await answer(2, events, false);
  expect(states.at(-1)).toMatchObject({
    transcript: upTo(6),
    session: { title: "Title", running: false },
    error: null,
  });
});

test("a change of setup reads the session again, and keeps the transcript", async () => {
  const { publish, answer, loads, states } = follow();
  await answer(0, events, false);
  publish({ ...events[5], sequence: 99, type: "configured" });
  const { transcript } = states.at(-1);
  loads[1].resolve({ session: { mode: "plan" }, events: [] });
  await Promise.resolve();
  expect(states.at(-1)).toMatchObject({ transcript, session: { mode: "plan" }, error: null });
});

const round = (number) => [start(`Prompt ${number}`), reply(`Reply ${number}`), end()];
const long = record(...round(1), ...round(2), ...round(3), restore(2), start("Last"), piece("a"), piece("b"));
const from = (first, before = 9) => long.filter((event) => event.round >= first && event.round < before);

test("earlier pages give the transcript of the whole, with a restore across them and a reply that streams", async () => {
  const { feed, publish, answer, loads, states } = follow();
  await answer(0, from(3).slice(0, -1), true, 3);
  feed.loadEarlier();
  feed.loadEarlier(1);
  publish(long.at(-1));
  await answer(1, from(2, 3), true, 2);
  await answer(2, from(1, 2));
  expect(loads.map(({ part }) => part.before_round)).toEqual([undefined, 3, 2]);
  expect(states.at(-1).transcript).toEqual(applyEvents(emptyTranscript, long));
  expect(states.at(-1).earlier).toBeNull();
});

test("a failed page can be asked for again, and a reload that overlaps it loses none", async () => {
  const { feed, answer, loads, states } = follow();
  await answer(0, from(3), true, 3);
  feed.loadEarlier();
  const error = { code: "io_error", message: "Not connected.", hint: "Reconnect." };
  loads[1].reject(new ApiError(error));
  await Promise.resolve();
  expect(states.at(-1).earlier).toEqual({ before: 3, error });
  feed.loadEarlier();
  feed.reload();
  await answer(2, from(2, 3), true, 2);
  await answer(3, from(3));
  expect(states.at(-1).transcript).toEqual(applyEvents(emptyTranscript, from(2)));
  expect(states.at(-1).earlier).toEqual({ before: 2, error: null });
});

test("a long session is cut back to whole rounds, keeps its checklist, and can be loaded again", async () => {
  const todos = [{ content: "Tidy up", status: "pending" }];
  const listing = [start("List"), reply("", "call"), result("call", "done", { todos }), end()];
  const all = record(...listing, ...Array.from({ length: 200 }, (_, index) => round(index + 2)).flat());
  const { feed, publish, answer, loads, states } = follow();
  await answer(0, all.slice(0, 450));
  feed.shorten();
  expect(states).toHaveLength(1);

  publish(...all.slice(450));
  feed.shorten();
  const { transcript, log, earlier, checklist } = states.at(-1);
  const rest = all.filter((event) => event.round >= earlier.before);
  expect(log).toEqual(rest);
  expect(log).toHaveLength(402);
  expect(transcript).toEqual(applyEvents(emptyTranscript, rest));
  expect(checklist.todos).toEqual(todos);

  feed.loadEarlier();
  expect(loads.at(-1).part.before_round).toBe(earlier.before);
  await answer(loads.length - 1, all.slice(0, -rest.length));
  expect(states.at(-1)).toMatchObject({ transcript: applyEvents(emptyTranscript, all), earlier: null });
});

test("the past is the same from whichever moment it is reached", () => {
  for (const first of long) {
    for (const [index, { sequence }] of long.entries()) {
      const { transcript } = pastAt(long, sequence, pastAt(long, first.sequence, null));
      expect(transcript).toEqual(applyEvents(emptyTranscript, long.slice(0, index + 1)));
    }
  }
});

test("a closed feed publishes nothing", async () => {
  const { feed, answer, states } = follow();
  feed.close();
  await answer(0, events);
  expect(states).toEqual([]);
});
