import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { edit, expect, expectAccessible, say, test } from "../support";

const openSettings = (page: Page) => page.getByRole("navigation").getByRole("button", { name: "Settings" }).click();

test("a model set up in Settings runs a round, and the file keeps its comments", async ({
  page,
  world,
  model,
  open,
}) => {
  const file = join(world.belayHome, "config.toml");
  writeFileSync(file, "# My own note\n");
  world.forgetModel();
  await open({ "a.txt": "a\n" });
  await page.getByTestId("centre").getByRole("button", { name: "Connect a model" }).click();
  await page.getByLabel("Address").fill(model.url);
  await page.getByLabel("API key").fill("key-for-the-test");
  await page.getByRole("button", { name: "The server's models" }).click();
  await page.getByRole("menuitemcheckbox", { name: model.name }).click();
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(page.getByText("Connected. The server offers 1 model.")).toBeVisible();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText(/^Stored in/)).toBeVisible();
  await expect(page.getByLabel("API key")).toHaveValue("");
  await expectAccessible(page);
  expect(readFileSync(file, "utf8")).toContain("# My own note");
  expect(readFileSync(file, "utf8")).not.toContain("key-for-the-test");

  model.script(say("Hello from the model."));
  await page.getByRole("textbox", { name: "Prompt" }).fill("Hello");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Conversation" })).toContainText("Hello from the model.");
  expect(model.requests[0]?.authorization).toBe("Bearer key-for-the-test");
  await page.getByRole("button", { name: "Remove key" }).click();
  await expect(page.getByText(/^Stored in/)).toBeHidden();
});

test("variables that override are named, and a failed test gives the cause", async ({ page, model, open }) => {
  await open();
  await openSettings(page);
  await expect(page.getByText("Set in the environment")).toContainText("BELAY_BASE_URL");
  await page.getByLabel("Address").fill(`${model.url}/wrong`);
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(page.getByRole("region", { name: "Model", exact: true }).getByRole("status")).toContainText("404");
});

test("the theme and the limits are saved, and a bad number is not", async ({ page, open }) => {
  const server = await open();
  await openSettings(page);
  await page.getByRole("radio", { name: "Light" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await page.getByRole("switch", { name: "One tool call at a time" }).click();
  await page.getByRole("switch", { name: "Cover ignored folders" }).click();
  await page.getByLabel("Cap on tool rounds").fill("7");
  await page.getByLabel("Largest covered file").fill("-3");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Enter a whole number from 1")).toBeVisible();
  await expect
    .poll(() => server.call("settings.get", {}))
    .toMatchObject({
      theme: "light",
      one_call_at_a_time: true,
      cover_ignored_folders: true,
      max_tool_rounds: 7,
      max_file_mib: 32,
    });
  await page.reload();
  await expect(page.getByLabel("Cap on tool rounds")).toHaveValue("7");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
});

test("the history shows its size, prunes without losing a pending change, and narrows its cover", async ({
  page,
  world,
  open,
}) => {
  await open({ "a.txt": "old\n" });
  const { session } = await world.round([edit("a.txt", "old", "new")]);
  await openSettings(page);
  const history = page.getByRole("region", { name: "Undo history" });
  await expect(history).toContainText(/\d (bytes|KiB|MiB)/);
  await history.getByRole("button", { name: "Prune" }).click();
  await expect(history.getByRole("status")).toContainText(/nothing to prune|Pruned 0 rounds/);
  await world.cli("undo", session);
  expect(world.read("a.txt")).toBe("old\n");

  await history.getByRole("switch", { name: "Cover commands in this folder" }).click();
  await expect(page.getByRole("contentinfo")).toContainText("Undo covers file tools only");
  await history.getByRole("switch", { name: "Cover commands in this folder" }).click();
  await expect(page.getByRole("contentinfo")).toContainText("1 file covered by Undo");
});

test("a malformed settings file gets a banner until it is mended", async ({ page, world, open }) => {
  const file = join(world.belayHome, "config.toml");
  writeFileSync(file, "# A note\ntheme = = 3\n");
  await open({ "a.txt": "a\n" });
  const banner = page.getByRole("banner").getByRole("alert");
  await expect(banner).toContainText(/config\.toml.*2/);
  await expectAccessible(page);
  writeFileSync(file, "# A note\n");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(banner).toBeHidden();
});
