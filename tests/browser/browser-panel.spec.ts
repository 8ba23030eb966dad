import type { Page } from "@playwright/test";
import { call, expect, expectAccessible, hold, say, test } from "../support";
import { servePages } from "../support/pages";
import { callLine, expectEnd, send } from "./chatting";
import { button, composer, runCommand } from "./reviewing";
import { section } from "./setting";
import { goTo, tabsIn, textOf } from "./tabbing";

const panel = (page: Page) => section(page, "Browser");
const address = (page: Page) => page.getByRole("textbox", { name: "Address" });
const framed = (page: Page) => panel(page).frameLocator("iframe");
const heading = (page: Page) => framed(page).getByRole("heading");

async function visit(page: Page, text: string): Promise<void> {
  await address(page).fill(text);
  await address(page).press("Enter");
}

async function openPanel(page: Page): Promise<void> {
  await expect(composer(page)).toBeVisible();
  await runCommand(page, "Open the Browser");
  await expect(address(page)).toBeFocused();
}

test("the panel shows a page, goes back through its links, reloads and opens a window", async ({
  page,
  world,
  open,
}) => {
  const pages = { "/": '<h1>Shop</h1><a href="/cart">Cart</a>', "/cart": "<h1>Cart</h1>", "/help": "<h1>Help</h1>" };
  const site = await servePages(world, pages);
  await open();
  await openPanel(page);
  await expect(button(panel(page), "Back")).toBeDisabled();
  await visit(page, "file:///project/index.html");
  await expect(panel(page).getByRole("alert")).toHaveText("Only http and https addresses open here.");
  await expectAccessible(page);

  await visit(page, `127.0.0.1:${site.port}/help`);
  await expect(heading(page)).toHaveText("Help");
  await visit(page, site.origin);
  await framed(page).getByRole("link", { name: "Cart" }).click();
  await expect(heading(page)).toHaveText("Cart");
  await expectAccessible(page);

  // Presses that follow each other at once count as one.
  const back = () => button(panel(page), "Back").click({ delay: 200 });
  await back();
  await expect(heading(page)).toHaveText("Shop");
  await back();
  await expect(heading(page)).toHaveText("Help");
  await expect(address(page)).toHaveValue(`127.0.0.1:${site.port}/help`);
  await back();
  await button(panel(page), `127.0.0.1:${site.port}`).click();
  await expect(heading(page)).toHaveText("Shop");

  pages["/"] = "<h1>New shop</h1>";
  await button(panel(page), "Reload").click();
  await expect(heading(page)).toHaveText("New shop");

  const opening = page.context().waitForEvent("page");
  await button(panel(page), "Open in a window").click();
  const outside = await opening;
  await expect(outside.getByRole("heading")).toHaveText("New shop");
  expect(await outside.evaluate(() => [window.opener, sessionStorage.length])).toEqual([null, 0]);
  await outside.close();

  await page.reload();
  await expect(heading(page)).toHaveText("New shop");
});

test("a page that stays blank is explained: it refuses the frame, or its server is gone", async ({
  page,
  world,
  open,
}) => {
  const site = await servePages(world, {
    "/": "<h1>Shop</h1>",
    "/bank": { body: "<h1>Bank</h1>", headers: { "x-frame-options": "DENY" } },
    "/policy": { body: "<h1>Policy</h1>", headers: { "content-security-policy": "frame-ancestors 'self'" } },
    "/overruled": { body: "", headers: { "x-frame-options": "DENY", "content-security-policy": "frame-ancestors *" } },
  });
  const alert = panel(page).getByRole("alert");
  const server = await open();
  const refuses = async (path: string) =>
    (await server.call("reach.check_page", { url: site.origin + path })).refuses_framing;
  expect([await refuses("/"), await refuses("/policy"), await refuses("/overruled")]).toEqual([false, true, false]);

  await openPanel(page);
  await visit(page, `${site.origin}/bank`);
  await expect(alert).toContainText("refuses to be shown in a frame");
  await expectAccessible(page);
  const opening = page.context().waitForEvent("page");
  await button(alert, "Show it in a window").click();
  await expect((await opening).getByRole("heading")).toHaveText("Bank");

  await visit(page, site.origin);
  await expect(heading(page)).toHaveText("Shop");
  await expect(alert).toBeHidden();
  site.stop();
  await button(panel(page), "Reload").click();
  await expect(alert).toContainText("that its server is running");
});

test("a framed page reaches neither Belay's page nor its methods", async ({ page, world, open }) => {
  const site = await servePages(world, { "/": "<h1>Guest</h1>" });
  await open();
  await openPanel(page);
  const own = new URL(page.url());
  await visit(page, `localhost:${own.port}`);
  await expect(panel(page).getByRole("alert")).toHaveText("That is Belay's own address.");

  await visit(page, site.origin);
  const outcomes = await heading(page).evaluate(
    async (_, { host, origin }) => {
      const attempt = (work: () => unknown) =>
        new Promise((resolve) => resolve(work())).then(
          () => "allowed",
          () => "refused",
        );
      const connect = () =>
        new Promise((onopen, onerror) => Object.assign(new WebSocket(`ws://${host}/v1/socket`), { onopen, onerror }));
      return {
        storage: await attempt(() => parent.sessionStorage.length),
        navigation: await attempt(() => parent.location.replace(location.href)),
        request: await attempt(() => fetch(`${origin}/v1/call/app.info`, { method: "POST" })),
        socket: await attempt(connect),
        ownStorage: await attempt(() => localStorage.setItem("cart", "1")),
      };
    },
    { host: own.host, origin: own.origin },
  );
  expect(outcomes).toEqual({
    storage: "refused",
    navigation: "refused",
    request: "refused",
    socket: "refused",
    ownStorage: "allowed",
  });
});

test("an app that the agent starts opens beside the text being typed, and only then", async ({
  page,
  world,
  model,
  open,
}) => {
  const site = await servePages(world, { "/": "<h1>Shop</h1>" });
  const launch = hold(call("setup_repo", { action: "launch" }));
  model.script(launch, say("Over."));
  const server = await open({ Makefile: `run:\n\t@echo Listening on ${site.origin}; sleep 600\n`, "notes.txt": "" });
  await send(page, "Start it");
  await launch.reached;
  await goTo(page, "notes.txt");
  launch.release();
  await expect(heading(page)).toHaveText("Shop");
  await expectEnd(page, "Over.");
  await expect(tabsIn(page, 2)).toHaveText(["Browser"]);
  await expect(textOf(page, "notes.txt")).toBeFocused();

  await tabsIn(page, 2).click({ button: "middle" });
  await expect(panel(page)).toBeHidden();
  const stored = async () => JSON.stringify(await server.call("workspace.state", { workspace: world.workspace }));
  await expect.poll(stored).not.toContain('"kind":"browser"');
  await page.reload();
  const card = callLine(page, "Started the app");
  await expect(card).toBeVisible();
  await expect(panel(page)).toBeHidden();
  await button(card, "Show in the Browser panel").click();
  await expect(heading(page)).toHaveText("Shop");
});
