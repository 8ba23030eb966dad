import { create, expect, expectAccessible, say, test } from "../support";
import { expectEnd, send } from "./chatting";
import { button, composer, dialog, runCommand } from "./reviewing";

test("a deleted session leaves its changes, and the chat starts anew", async ({ page, world, model, open }) => {
  model.script(create("a.txt", "a\n"), say("Over."));
  const server = await open();
  await send(page, "Write a.txt");
  await expectEnd(page, "Over.");
  await composer(page).fill("A draft");
  await page.keyboard.press("ControlOrMeta+Shift+H");
  await expect(page.getByRole("listbox", { name: "Sessions" })).toBeFocused();
  await expect(page.getByRole("option")).toContainText("1 file to review");
  await page.keyboard.press("Delete");
  await expect(dialog(page)).toContainText("can no longer be undone");
  await expect(dialog(page)).toContainText("You have not reviewed 1 file");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(dialog(page)).toBeHidden();

  await page.getByRole("option").hover();
  await page.getByTitle("Delete the session").click();
  await button(dialog(page), "Delete the session").click();
  await expect(page.getByText("No sessions yet")).toBeVisible();
  await expect(page.getByText("What should change in project?")).toBeVisible();
  await expect(composer(page)).toHaveValue("A draft");
  expect(world.read("a.txt")).toBe("a\n");
  expect(await server.call("sessions.list", { workspace: world.workspace })).toEqual([]);
});

test("a session that is deleted elsewhere takes its question with it", async ({ page, world, model, open }) => {
  model.script(say("Over."));
  const server = await open();
  await send(page, "Go");
  await expectEnd(page, "Over.");
  await runCommand(page, "Delete Session…");
  await expect(dialog(page)).toContainText("Delete “Go”?");
  const [session] = await server.call("sessions.list", { workspace: world.workspace });
  await server.call("sessions.delete", { session: session?.id ?? "" });
  await expect(dialog(page)).toBeHidden();
  await expect(page.getByText("What should change in project?")).toBeVisible();
});
