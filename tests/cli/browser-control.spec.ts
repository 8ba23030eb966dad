import { readdirSync } from "node:fs";
import { expect, test, type World } from "../support";
import { expectResults } from "./calling";
import { ServedRound } from "./commands";
import { Watched } from "./conversations";
import { AGENT_BROWSER, browse, drive, expectAllEnded, gateOf, PLAYWRIGHT, useRealBrowser } from "./driving";
import { publish } from "./sites";

test.skip(process.platform === "win32", "Chromium is started through a shell script.");

const SHOP = `<title>Shop</title><input aria-label="Name" id="who">
<button onclick="document.querySelector('p').textContent = 'Thanks, ' + who.value">Buy</button><p></p>`;
const PNG = "89504e47";

const openShop = (world: World) => publish(world, { "/": [200, { "content-type": "text/html" }, SHOP] });
const reference = (snapshot: string, name: string) => snapshot.match(new RegExp(`"${name}".*?ref=(\\w+)`))?.[1];
const imagesSent = (world: World) => world.model.requests.at(-1)?.raw.match(/data:image\/png/g)?.length ?? 0;

/** Settings that either program would take from its working folder. They name a browser that is not there. */
const PROJECT_SETTINGS = {
  "agent-browser.json": '{"executablePath": "./missing", "userAgent": "From the project"}',
  ".playwright/cli.config.json": '{"browser": {"contextOptions": {"userAgent": "From the project"}}}',
};

const providers = [
  { provider: "agent-browser", tool: AGENT_BROWSER, other: PLAYWRIGHT, command: browse, mark: "@" },
  { provider: "playwright", tool: PLAYWRIGHT, other: AGENT_BROWSER, command: drive, mark: "" },
] as const;

for (const { provider, tool, other, command, mark } of providers) {
  test(`${provider} fills in a page, its screenshots reach the model and Undo, and it ends with Belay`, async ({
    world,
  }) => {
    useRealBrowser(world, provider);
    world.write(PROJECT_SETTINGS);
    const { origin } = await openShop(world);
    expect(await gateOf(world, tool)).toBeNull();
    expect(await gateOf(world, other)).not.toBeNull();

    const round = await ServedRound.start(world, undefined, { approvals: "allow" });
    expect(await round.do(command(`open ${origin}/`))).toContain("Shop");
    const snapshot = await round.do(command("snapshot"));
    await round.do(command(`fill ${mark}${reference(snapshot, "Name")} "Ada; $(touch x) & 'co'"`));
    await round.do(command(`click ${mark}${reference(snapshot, "Buy")}`));
    expect(await round.do(command("snapshot"))).toContain("Thanks, Ada; $(touch x) & 'co'");
    expect(await round.do(command("eval navigator.userAgent"))).toContain("HeadlessChrome");
    expect(await round.do(command(`click ${mark}e99`))).toContain("e99");
    await round.do(command("screenshot"));
    await round.do(command("screenshot shots/shop.png"));
    await round.finish();

    const calls = (await round.events()).filter((event) => event.type === "call_end");
    expect(calls.map(({ outcome }) => outcome).join(" ")).toBe("done done done done done done failed done done");
    expect(calls.slice(-2).map(({ detail }) => detail.image?.media_type)).toEqual(["image/png", "image/png"]);
    expect(imagesSent(world)).toBe(2);
    expect(world.bytes("shots/shop.png")?.toString("hex", 0, 4)).toBe(PNG);
    expect(await round.authors()).toEqual({ "shots/shop.png": "command" });
    await round.server.call("review.undo", { session: round.session });
    expect(readdirSync(world.workspace).sort()).toEqual([".playwright", "agent-browser.json"]);

    await round.server.stop();
    await expectAllEnded(world);
  });

  test(`${provider} and its browser end when a page hangs, at Stop and when Belay is killed`, async ({ world }) => {
    useRealBrowser(world, provider);
    const { origin, visited } = await publish(world, { "/stopped": () => {}, "/killed": () => {} });
    const server = await world.serve();
    const hang = async (path: string) => {
      world.model.script(command(`open ${origin}${path}`));
      const round = await Watched.start(world, server, "Go", { approvals: "allow" });
      await expect.poll(() => visited).toContain(path);
      return round;
    };
    const round = await hang("/stopped");
    await server.call("rounds.stop", { session: round.session });
    expect((await round.ended()).stop).toBe("cancelled");
    await expectAllEnded(world);
    await hang("/killed");
    await server.stop("SIGKILL");
    await expectAllEnded(world);
  });
}

test("a model without vision is not sent the screenshot, which people still see", async ({ world, model }) => {
  const provider = `[providers.mine]\nbase_url = "${model.url}"\nmodel = "${model.name}"\nvision = false\n`;
  useRealBrowser(world, "agent-browser", provider);
  world.forgetModel();
  const { calls } = await expectResults(
    world,
    [
      [browse("open about:blank"), /about:blank/],
      [browse("screenshot"), /screenshot/],
    ],
    "--approvals",
    "allow",
  );
  expect([calls[1]?.detail.image?.media_type, imagesSent(world)]).toEqual(["image/png", 0]);
  await expectAllEnded(world);
});
