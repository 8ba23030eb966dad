import type { Page } from "@playwright/test";
import { edit, expect, expectAccessible } from "../support";
import { holdUntilCancelled, interceptAnswers } from "../support/delays";
import { button, card, composer, dialog, test, toasts } from "./reviewing";
import { fileRow, goTo, runCommand } from "./tabbing";

test("a slow Replace All can be cancelled, which changes no file, open or closed", async ({ page, world, open }) => {
  await holdUntilCancelled(page, "files.apply_edits");
  await open({ "a.txt": "old\n", "b.txt": "old\n", "shown.txt": "old\n" });
  const texts = () => ["a.txt", "b.txt", "shown.txt"].map((path) => world.read(path));
  await goTo(page, "shown.txt");
  await runCommand(page, "replace in files");
  await page.keyboard.type("old");
  await page.getByRole("textbox", { name: "Replace", exact: true }).fill("new");
  async function replaceAll(): Promise<void> {
    await button(page, "Replace all").click();
    await button(dialog(page), "Replace").click();
  }

  await replaceAll();
  await expect(toasts(page)).toContainText("Replacing in 2 files…");
  await button(toasts(page), "Cancel").click();
  await expect(toasts(page)).toContainText("Replacing in 2 files was cancelled");
  expect(texts()).toEqual(["old\n", "old\n", "old\n"]);

  await replaceAll();
  await expect(toasts(page)).toContainText("Replaced 3 results");
  expect(texts()).toEqual(["new\n", "new\n", "new\n"]);
});

test("a slow copy shows how far it is, and a cancel that comes too late lets it finish", async ({
  page,
  world,
  open,
}) => {
  const hold = await interceptAnswers(page);
  await open({ "docs/a.txt": "a\n", "docs/b.txt": "b\n" });
  const release = hold("files.copy");
  await fileRow(page, "docs").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Duplicate" }).click();
  await expect(toasts(page).getByRole("progressbar", { name: "Copying docs" })).toHaveAttribute("value", /^9\d$/);
  await expectAccessible(page);
  await runCommand(page, "Cancel the Work in Progress");
  await expect(toasts(page)).toContainText("Cancelling…");
  release();
  await expect(toasts(page)).toBeEmpty();
  await expect(fileRow(page, "docs copy")).toBeVisible();
  expect(world.read("docs copy/b.txt")).toBe("b\n");
});

test("a slow Undo can be cancelled, and done after all", async ({ page, world, agent }) => {
  await holdUntilCancelled(page, "review.undo");
  await agent.start({ "a.txt": "old\n" }, edit("a.txt", "old", "new"));
  await button(card(page), "Undo All").click();
  await expect(toasts(page)).toContainText("Undoing…");
  await button(toasts(page), "Cancel").click();
  await expect(toasts(page)).toContainText("Undoing was cancelled");
  expect(world.read("a.txt")).toBe("new\n");
  await button(card(page), "Undo All").click();
  await expect.poll(() => world.read("a.txt")).toBe("old\n");
});

test("a slow restore can be cancelled, which leaves the conversation too", async ({ page, world, agent }) => {
  await holdUntilCancelled(page, "sessions.restore_checkpoint");
  await agent.start({ "a.txt": "old\n" }, edit("a.txt", "old", "new"));
  await button(page, "Restore to before round 1").click();
  await button(dialog(page), "Restore and revert files").click();
  await expect(dialog(page)).toBeHidden();
  await composer(page).focus();
  await button(toasts(page), "Cancel").click();
  await expect(toasts(page)).toContainText("Restoring was cancelled");
  await expect(composer(page)).toBeFocused();
  expect(world.read("a.txt")).toBe("new\n");
  await expect(card(page)).toBeVisible();
  await expect(composer(page)).toHaveValue("");
});

test("a slow move can be cancelled, and its tab keeps its name", async ({ page, world, open }) => {
  await holdUntilCancelled(page, "files.operate");
  await open({ "a.txt": "a\n" });
  await goTo(page, "a.txt");
  await fileRow(page, "a.txt").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.keyboard.type("b\n");
  await button(toasts(page), "Cancel").click();
  await expect(toasts(page)).toContainText("Moving a.txt was cancelled");
  expect([world.read("a.txt"), world.read("b.txt")]).toEqual(["a\n", null]);
  await expect(page.getByRole("tab", { name: "a.txt" })).toBeVisible();
});

test.describe("the trash dialog's Cancel", () => {
  test.skip(process.platform !== "linux", "Elsewhere, the trash is not in the scratch home.");

  async function trash(page: Page, name: string): Promise<void> {
    await fileRow(page, name).click({ button: "right" });
    await page.keyboard.press("Escape");
    await page.keyboard.press("Delete");
    await button(dialog(page), "Move to Trash").click();
  }

  test("also stops what it has begun", async ({ page, world, open }) => {
    await holdUntilCancelled(page, "files.trash");
    await open({ "a.txt": "a\n", "b.txt": "b\n" });
    await trash(page, "a.txt");
    await button(dialog(page), "Cancel").click();
    await trash(page, "b.txt");
    await expect(fileRow(page, "b.txt")).toBeHidden();
    expect(world.read("a.txt")).toBe("a\n");
    await expect(toasts(page)).toBeEmpty();
  });

  test("says when it came too late", async ({ page, world, open }) => {
    const hold = await interceptAnswers(page);
    await open({ "a.txt": "a\n" });
    const release = hold("files.trash");
    await trash(page, "a.txt");
    await expect.poll(() => world.read("a.txt")).toBeNull();
    await button(dialog(page), "Cancel").click();
    release();
    await expect(toasts(page)).toContainText("It was too late to cancel");
  });
});

test("a slow fork can be cancelled, which leaves one session", async ({ page, agent }) => {
  await holdUntilCancelled(page, "sessions.fork");
  await agent.start({ "a.txt": "old\n" }, edit("a.txt", "old", "new"));
  await runCommand(page, "Fork Session");
  await button(toasts(page), "Cancel").click();
  await expect(toasts(page)).toContainText("Forking the session was cancelled");
  await button(page, "Sessions").click();
  await expect(page.getByRole("listbox", { name: "Sessions" }).getByRole("option")).toHaveCount(1);
});
