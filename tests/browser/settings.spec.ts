import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { edit, expect, expectAccessible, test } from "../support";
import { button, composer, runCommand } from "./reviewing";
import { openSettings } from "./setting";

test("the theme and the limits are saved, a bad number is not, and the page is remembered", async ({ page, open }) => {
  const server = await open();
  await openSettings(page);
  await page.getByLabel("Spending limit").fill("a lot");
  await page.getByLabel("Cap on tool rounds").fill("7");
  await expect(page.getByText("Enter an amount such as")).toBeVisible();
  await page.getByLabel("Spending limit").fill("$2.50");
  await openSettings(page, "Undo");
  await page.getByRole("switch", { name: "Cover ignored folders" }).click();
  await page.getByLabel("Largest covered file").fill("-3");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Enter a whole number from 1")).toBeVisible();
  await openSettings(page, "General");
  await expectAccessible(page);
  await page.getByRole("radio", { name: "Light" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await page.getByRole("switch", { name: "Notifications" }).click();
  await page.getByLabel("Fallback licence").fill("Apache-2.0");
  await page.keyboard.press("Enter");
  const saved = () => server.call("settings.get", {});
  await expect.poll(saved).toMatchObject({
    theme: "light",
    notifications: false,
    license_fallback: "Apache-2.0",
    cover_ignored_folders: true,
    spending_limit: 2.5,
    max_tool_rounds: 7,
    max_file_mib: 32,
  });
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await page.getByLabel("Fallback licence").fill("");
  await openSettings(page);
  await expect(page.getByLabel("Cap on tool rounds")).toHaveValue("7");
  await page.getByLabel("Spending limit").fill("");
  await page.keyboard.press("Enter");
  await expect.poll(saved).toMatchObject({ spending_limit: null, license_fallback: null });
});

test("skills are listed with their source and faults, and a workspace's wait for trust", async ({
  page,
  world,
  open,
}) => {
  await open({ "a.txt": "a\n" });
  await expect(page.getByRole("treeitem", { name: "a.txt" })).toBeVisible();
  await runCommand(page, "Show Skills");
  await expect(page.getByText("No skills yet")).toBeVisible();
  await expect(page.getByText(join(world.belayHome, "skills"))).toBeVisible();
  world.configure({
    "skills/notes/SKILL.md": "---\nname: notes\ndescription: Writes <b>notes</b>\n---\nBe brief.\n",
    "skills/wrong/SKILL.md": "---\nname: wrong\n",
  });
  world.write({ ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Ships it\n---\nShip.\n" });
  const skill = (name: string) =>
    page
      .getByRole("list", { name: "Skills" })
      .getByRole("listitem")
      .filter({ hasText: `/${name} ` });
  const fault = (name: string) => skill(name).getByRole("img", { name: "Cannot be used" });
  await expect(skill("notes")).toContainText(/Yours.*Writes <b>notes<\/b>/);
  await expect(skill("deploy")).toContainText(/This workspace.*trust/);
  await expect(fault("wrong")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Trust it").click();
  await expect(fault("deploy")).toBeHidden();
  await button(page, "Open the skill deploy").click();
  await expect(page.getByRole("textbox", { name: /^Text of .*SKILL.md/ })).toContainText("Ship.");
});

test("the history shows its size, prunes without losing a pending change, and narrows its cover", async ({
  page,
  world,
  open,
}) => {
  await open({ "a.txt": "old\n" });
  const { session } = await world.round([edit("a.txt", "old", "new")]);
  await openSettings(page, "Undo");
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

test("a malformed settings file is mended from its banner, and only a readable text is saved", async ({
  page,
  world,
  open,
}) => {
  const file = join(world.belayHome, "config.toml");
  const broken = '# A note\r\ntheme = = "system"\r\nnotifications = 3\r\n';
  writeFileSync(file, broken);
  await open({ "a.txt": "a\n" });
  const banner = page.getByRole("banner").getByRole("alert");
  const editing = page.getByRole("dialog", { name: "Edit config.toml" });
  async function retypeLine(line: string): Promise<void> {
    await expect(editing.getByRole("textbox")).toBeFocused();
    await page.keyboard.press("Shift+End");
    await page.keyboard.type(line);
    await page.keyboard.press("Control+s");
  }
  await banner.getByRole("button", { name: "Edit the file" }).click();
  await retypeLine('theme = "system"');
  await expect(editing).toContainText("line 3");
  await expect(editing.locator(".cm-activeLine")).toHaveText("notifications = 3");
  expect(readFileSync(file, "utf8")).toBe(broken);
  await expectAccessible(page);

  writeFileSync(file, `${broken}# Meanwhile\r\n`);
  await retypeLine("notifications = false");
  await expect(editing).toContainText("has changed since it was opened");
  writeFileSync(file, broken);
  await editing.getByRole("button", { name: "Save" }).click();
  await expect(banner).toBeHidden();
  await expect(editing).toBeHidden();
  await expect(composer(page)).toBeFocused();
  expect(readFileSync(file, "utf8")).toBe('# A note\r\ntheme = "system"\r\nnotifications = false\r\n');
});
