import { call, expect, shell, test, type World } from "../support";
import { expectResults } from "./calling";
import { configure } from "./commands";
import { gateOf } from "./driving";
import { publish } from "./sites";

const KEY = "BSA-a-key-for-the-tests";
const search = (query: string, count?: number) => call("web_search", { query, count });
const problem = (code: string, detail: string) => JSON.stringify({ type: "ErrorResponse", error: { code, detail } });

/** Brave's API, whose answer depends on the query. */
async function useBrave(world: World) {
  const asked: URLSearchParams[] = [];
  const elsewhere = await publish(world, {});
  const { origin } = await publish(world, {
    "/search": (response, { url = "", headers }) => {
      const parameters = new URLSearchParams(url.replace(/.*?\?/, ""));
      const query = parameters.get("q");
      const isFirst = !asked.some((earlier) => earlier.get("q") === query);
      asked.push(parameters);
      const results = [
        {
          title: "Fish &amp; chips",
          url: "https://example.invalid/a?b=1&c=2",
          description: "The <strong>best</strong>",
        },
        { title: "Bare", url: "https://example.invalid/bare" },
      ];
      if (headers["x-subscription-token"] !== KEY) {
        response
          .writeHead(422)
          .end(problem("SUBSCRIPTION_TOKEN_INVALID", "The provided subscription token is invalid."));
      } else if (query === "spent" || (query === "hurried" && isFirst)) {
        response.writeHead(429).end(problem("RATE_LIMITED", "Request rate limit exceeded for plan."));
      } else if (query === "moved") response.writeHead(302, { location: elsewhere.origin }).end();
      else if (query === "nonsense") response.end("<html>Sign in to the network");
      else response.end(JSON.stringify({ type: "search", ...(query !== "nothing" && { web: { results } }) }));
    },
  });
  configure(world, `[web]\nsearch_url = "${origin}/search"\n`);
  return { asked, elsewhere };
}

test("a search needs a key, which goes to Brave alone, and each failure says what it is", async ({ world }) => {
  const { asked, elsewhere } = await useBrave(world);
  expect(await gateOf(world, "web_search")).toBe("runtime");
  await expectResults(world, [[call("tool_search", { query: "web_search" }), /not available.*BRAVE_API_KEY/s]]);

  world.environment.BRAVE_API_KEY = KEY;
  expect(await gateOf(world, "web_search", "--mode", "ask")).toBeNull();
  const { events } = await expectResults(
    world,
    [
      [search("größe & a=b", 2), /Fish & chips.*example\.invalid\/a\?b=1&c=2.*The best.*Bare/s],
      [search("many", 500), /Fish/],
      [search("nothing"), /no results|nothing/i],
      [search("hurried"), /Fish/],
      [search("spent"), /limit/],
      [search("nonsense"), /Brave/],
      [search("moved"), /302/],
      [search(" "), /query/],
      [shell("echo key=$BRAVE_API_KEY."), /key=\./],
    ],
    "--approvals",
    "allow",
  );
  const counts = (query: string) => asked.filter((one) => one.get("q") === query).map((one) => one.get("count"));
  expect([counts("größe & a=b"), counts("many"), counts("spent").length]).toEqual([["2"], ["20"], 2]);
  expect(elsewhere.visited).toEqual([]);
  expect(JSON.stringify(events)).not.toContain(KEY);

  world.environment.BRAVE_API_KEY = "another-key";
  await expectResults(world, [[search("fish"), /key/]]);
});

test("an address that would carry the key in the clear is a mistake in the settings", async ({ world }) => {
  configure(world, '[web]\nsearch_url = "http://search.invalid/"\n');
  const { status, stderr } = await world.cli("tools");
  expect([status, stderr]).toEqual([1, expect.stringMatching(/search_url.*https/s)]);
});
