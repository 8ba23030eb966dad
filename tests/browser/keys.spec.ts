import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "../support";
import { lines, openFile, press, runCommand, status, tab, text } from "./editing";
import { button, dialog, toasts } from "./reviewing";
import { keyboardOf, panel } from "./screens";

const row = (page: Page, title: string) => page.getByRole("listitem", { name: title, exact: true });
const search = (page: Page) => page.getByRole("textbox", { name: "Search commands and keys" });
const recorder = (page: Page) => page.getByRole("textbox", { name: "New keys" });
const file = (page: Page, name: string) => page.getByRole("treeitem", { name });

async function record(page: Page, title: string, ...keys: string[]): Promise<void> {
  await search(page).fill(title);
  await row(page, title).getByRole("button").first().click();
  await expect(recorder(page)).toBeFocused();
  await press(page, ...keys);
}

async function save(page: Page): Promise<void> {
  await press(page, "Enter");
  await expect(dialog(page)).toBeHidden();
}

test("keys are changed, removed and reset, show where they are named, and last", async ({ page, world, open }) => {
  const server = await open({ "a.txt": "one\ntwo\nthree\n" });
  await openFile(page, "a.txt");
  await press(page, "Control+k");
  await expect(status(page)).toContainText("Ctrl K was pressed");
  await press(page, "Control+s");
  await expect(search(page)).toBeFocused();

  await record(page, "Toggle Panel", "q");
  await expect(dialog(page)).toContainText("That key would type");
  await expect(button(dialog(page), "Save")).toBeDisabled();
  await press(page, "Control+b");
  await expect(dialog(page)).toContainText("Also used by Toggle Sidebar");
  await expectAccessible(page);
  await save(page);
  await search(page).fill("ctrl+b");
  await expect(row(page, "Toggle Sidebar")).toContainText("Also used by Toggle Panel");
  await expectAccessible(page);
  await button(row(page, "Toggle Sidebar"), "Remove keys").click();
  await expect(row(page, "Toggle Panel")).not.toContainText("Also used by");
  await record(page, "Delete Line", "Control+d");
  await button(dialog(page), "Save and remove theirs").click();
  await expect(row(page, "Delete Line")).toContainText("changed");

  await test.step("an editor that was open before takes the new keys, and not the old", async () => {
    await tab(page, "a.txt").click();
    await text(page, "a.txt").getByText("one").click();
    await press(page, "Control+Shift+K", "Control+d", "Control+s");
    await expect.poll(() => world.read("a.txt")).toBe("two\nthree\n");
  });

  await test.step("after a restart in another folder", async () => {
    await server.stop();
    await page.goto("about:blank");
    const other = join(world.folder, "other");
    world.write({ [join(other, "b.txt")]: "b\n" });
    await page.goto((await world.serve({ workspace: other })).link);
    await expect(file(page, "b.txt")).toBeVisible();
    await page.getByRole("banner").getByRole("button", { name: /panel/i }).hover();
    await expect(page.getByRole("tooltip")).toContainText("Ctrl B");
    await press(page, "Control+b");
    await expect(keyboardOf(page)).toBeFocused();
    await expect(file(page, "b.txt")).toBeVisible();
    await press(page, "Control+b");
    await expect(panel(page)).toBeHidden();
    await press(page, "Control+Shift+P");
    await expect(page.getByRole("option", { name: "Toggle Panel" })).toHaveText("Toggle PanelCtrl B");
    await expect(page.getByRole("option", { name: "Toggle Sidebar" })).toHaveText("Toggle Sidebar");
    await page.keyboard.type("keyboard shortcuts\n");
  });

  await page.getByRole("radio", { name: "Changed" }).click();
  await button(row(page, "Toggle Panel"), "Reset keys").click();
  await expect(row(page, "Toggle Panel")).toBeHidden();
  await button(page, "Reset all").click();
  await expect(page.getByText("You have changed no keys")).toBeVisible();
  expect(world.read(join(world.belayHome, "config.toml"))).not.toContain("keys");
  await expect(button(toasts(page), "Undo")).toBeVisible();
  await runCommand(page, "Take the Last Notification's Offer");
  await expect(row(page, "Delete Line")).toBeVisible();
});

test("Spotlight gives a command two keys in turn, and config.toml is read as it was typed", async ({
  page,
  world,
  open,
}) => {
  world.configure({ "config.toml": '[keys]\n"explorer.rename" = "alt+r"\n"view.chat" = "Hyper+J"\n' });
  await open({ "a.txt": "one\n" });
  await openFile(page, "a.txt");
  await press(page, "Control+Shift+P");
  await page.keyboard.type("Transform to Uppercase");
  await press(page, "Alt+Enter");
  await expect(recorder(page)).toBeFocused();
  await press(page, "Control+k", "u");
  await save(page);
  await expect(text(page, "a.txt")).toBeFocused();
  await press(page, "Control+a", "Control+k", "x", "Control+k", "u");
  await expect(lines(page, "a.txt").first()).toHaveText("ONE");

  await file(page, "a.txt").click();
  await press(page, "Alt+r");
  await expect(page.getByRole("tree", { name: "Files" }).getByRole("textbox")).toBeFocused();
  await press(page, "Escape", "Control+k", "Control+s");
  await expect(row(page, "Toggle Chat")).toContainText("“Hyper+J” in config.toml names no keys");
  await expect(button(row(page, "Toggle Chat"), "Change keys: Ctrl Alt B")).toBeVisible();
});

test("an item of the menu bar runs its command, if that is offered", async ({ page, open }) => {
  const choose = (id: string) =>
    page.evaluate((detail) => dispatchEvent(new CustomEvent("belay:command", { detail })), id);
  await open({ "a.txt": "one\n" });
  await expect(file(page, "a.txt")).toBeVisible();
  await choose("file.save");
  await choose("settings.open");
  await expect(tab(page, "Settings")).toBeVisible();
  await expect(toasts(page)).toBeEmpty();
});
