import type { Page } from "@playwright/test";
import { call, expect, expectAccessible, say, test } from "../support";
import { defineMcp, HttpStandIn, OAuthStandIn, realOverStdio, StdioStandIn } from "../support/mcp";
import { callLine, conversation, expectEnd, send } from "./chatting";
import { button, dialog, runCommand } from "./reviewing";
import { openSettings } from "./setting";

const row = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });
const field = (page: Page, name: string) => dialog(page).getByLabel(name, { exact: true });
const sign = (page: Page) => page.getByRole("contentinfo").getByRole("button", { name: /^MCP: / });

async function save(page: Page): Promise<void> {
  await button(dialog(page), "Save").click();
  await expect(dialog(page)).toBeHidden();
}

test("a server is added from its snippet, its tools are used in the chat, and it is removed", async ({
  page,
  world,
  model,
  open,
}) => {
  const server = await open();
  await openSettings(page, "MCP servers");
  await expect(page.getByText("You have added no server")).toBeVisible();
  await button(page, "Add a server").click();
  await button(dialog(page), "Save").click();
  await expect(field(page, "Name")).toBeFocused();
  await expect(field(page, "Command")).toHaveAccessibleDescription("Enter the command that starts it.");
  await expectAccessible(page);

  const snippet = JSON.stringify({ mcpServers: { demo: { ...realOverStdio("reference"), env: { SHADE: "a b" } } } });
  await field(page, "Name").evaluate((input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, snippet);
  await expect(field(page, "Variables")).toHaveValue("SHADE=a b");
  await save(page);
  await expect(row(page, "demo")).toContainText("ready");
  await row(page, "demo")
    .getByRole("button", { name: /^\d+ tools$/ })
    .click();
  await page.getByRole("textbox", { name: "Filter the tools of demo" }).fill("get-sum");
  await expect(page.getByRole("list", { name: "Tools of demo" }).getByRole("listitem")).toHaveText(
    /get-sum.*reads only/,
  );

  model.script(
    call("tool_search", { query: "demo" }),
    call("mcp__demo__echo", { message: "<b>two</b>\nlines" }),
    call("mcp__demo__get-tiny-image", {}),
    say("Over."),
  );
  await send(page, "Try it");
  await expect(callLine(page, "Call echo")).toContainText("<b>two</b>");
  await expect(conversation(page)).not.toContainText("{");
  await button(callLine(page, "Call echo"), "Allow once").click();
  await button(callLine(page, "Call get-tiny-image"), "Allow once").click();
  await expectEnd(page, "Over.");
  await button(page, "Called echo").click();
  await expect(callLine(page, "Called echo")).toContainText(/on demo.*message:.*Echo: <b>two<\/b>/s);
  await expect(conversation(page)).not.toContainText("{");
  await expectAccessible(page);
  await conversation(page).getByRole("img", { name: "get-tiny-image" }).click();
  await expect(dialog(page).getByRole("img")).not.toHaveJSProperty("naturalWidth", 0);
  await page.keyboard.press("Escape");

  await row(page, "demo").getByRole("switch").click();
  await expect(row(page, "demo")).toContainText(/^demo off/);
  const listed = async () => (await server.call("mcp.list", { workspace: world.workspace })).servers;
  expect(await listed()).toMatchObject([{ settings: { ...realOverStdio("reference"), env: { SHADE: "a b" } } }]);
  await button(page, "Remove demo").click();
  await button(dialog(page), "Remove the server").click();
  await expect(row(page, "demo")).toBeHidden();
  expect(await listed()).toEqual([]);
});

test("a failed server shows in the status bar, and a workspace's own waits for trust", async ({
  page,
  world,
  open,
}) => {
  const broken = await StdioStandIn.start(world, {
    onStart(process) {
      process.complain("no database is set\n");
      process.crash();
    },
  });
  const shared = await StdioStandIn.start(world, { tools: [{ name: "deploy" }] });
  defineMcp(world, "orders", broken.settings);
  await open({ ".mcp.json": JSON.stringify({ mcpServers: { shared: shared.settings } }) });

  await expect(sign(page)).toHaveText("MCP: orders failed");
  await sign(page).click();
  await expect(row(page, "shared")).toContainText("not trusted");
  expect(shared.processes).toEqual([]);
  await expectAccessible(page);
  await button(page, "Log of orders").click();
  await expect(dialog(page)).toContainText("no database is set");
  await button(dialog(page), "Close").click();

  broken.script = { tools: [{ name: "count" }] };
  await runCommand(page, "MCP: Refresh the Servers");
  await expect(button(row(page, "orders"), "1 tool")).toBeVisible();
  await expect(sign(page)).toBeHidden();
  await button(page.getByRole("tabpanel"), "Trust it").click();
  await expect(button(row(page, "shared"), "1 tool")).toBeVisible();

  world.write({ ".mcp.json": "{" });
  await expect(sign(page)).toHaveText("MCP: .mcp.json has an error");
  await expect(page.getByRole("tabpanel").getByRole("alert")).toContainText(".mcp.json");
});

test("one server takes a token, and another a sign-in", async ({ page, world, open }) => {
  test.skip(process.platform !== "linux", "Elsewhere the tokens would go to the user's own keychain.");
  const keyed = await HttpStandIn.start(world, { tools: [{ name: "count" }] });
  const guard = await OAuthStandIn.start(world, { tools: [{ name: "whoami" }] });
  defineMcp(world, "tracker", guard.server.settings);
  await open();
  await expect(sign(page)).toHaveText("MCP: tracker needs a sign-in");
  await sign(page).click();

  await test.step("a refusal ends the wait, and says why", async () => {
    guard.denies = true;
    const opening = page.context().waitForEvent("page");
    await button(row(page, "tracker"), "Sign in").click();
    await expect(row(page, "tracker")).toContainText("access_denied");
    await expect(row(page, "tracker")).not.toContainText("Finish signing in");
    await (await opening).close();
    guard.denies = false;
  });

  await test.step("the sign-in happens outside the window", async () => {
    const opening = page.context().waitForEvent("page");
    await button(row(page, "tracker"), "Sign in").click();
    const outside = await opening;
    await expect(button(row(page, "tracker"), "1 tool")).toBeVisible();
    await outside.close();
    await expect(sign(page)).toBeHidden();
    await button(page, "Sign out of tracker").click();
    await expect(sign(page)).toBeVisible();
    await expect(row(page, "tracker")).not.toContainText("Finish signing in");
  });

  await test.step("a token stays through an edit, and is never shown", async () => {
    const sent = () => keyed.requests.filter(({ method }) => method === "POST").at(-1)?.headers;
    await button(page, "Add a server").click();
    await field(page, "Name").fill("keyed");
    await dialog(page).getByRole("radio", { name: "An address" }).click();
    await field(page, "Address").fill(keyed.url);
    await field(page, "Bearer token").fill("token-of-the-test");
    await save(page);
    await expect(row(page, "keyed")).toContainText("ready");

    await button(page, "Edit keyed").click();
    await expect(field(page, "Bearer token")).toHaveValue("");
    await field(page, "Headers").fill("X-Team: ropes");
    await expectAccessible(page);
    await save(page);
    await expect.poll(sent).toMatchObject({ authorization: "Bearer token-of-the-test", "x-team": "ropes" });

    await button(page, "Edit keyed").click();
    await button(dialog(page), "Remove token").click();
    await save(page);
    await expect.poll(() => sent()?.authorization).toBeUndefined();
  });
});
