import type { Page } from "@playwright/test";
import { edit, expect, expectAccessible, hold, say, test } from "../support";
import { callLine, chat, conversation, expectEnd, pick, send } from "./chatting";
import { button, composer, dialog } from "./reviewing";

const completions = (page: Page) => page.getByRole("listbox", { name: "Completions" });

test("a command is completed, and runs with no model", async ({ page, world, open }) => {
  world.forgetModel();
  await open({ "notes/today.txt": "Buy rope\n" });
  await composer(page).pressSequentially("/");
  await expect(completions(page)).toContainText("/help");
  await expectAccessible(page);
  await page.keyboard.type("show");
  await expect(completions(page).getByRole("option", { selected: true })).toContainText("/show_file");
  await page.keyboard.press("Enter");
  await expect(composer(page)).toHaveValue("/show_file ");
  await page.keyboard.type("no");
  await page.keyboard.press("Tab");
  await expect(composer(page)).toHaveValue("/show_file notes/");
  await completions(page).getByRole("option", { name: "today.txt" }).click();
  await expect(composer(page)).toHaveValue(/^\/show_file notes\/today.txt ?$/);
  await page.keyboard.press("Enter");

  await expect(callLine(page, "/show_file notes/today.txt")).toContainText("Buy rope");
  await expect(composer(page)).toHaveValue("");
  await page.reload();
  await expect(callLine(page, "/show_file notes/today.txt")).toContainText("Buy rope");
  await send(page, "/help");
  await expect(callLine(page, "/help")).toContainText("/modify_file");
  await expectAccessible(page);
});

test("Enter takes a path as it was typed, and an input method keeps its keys", async ({ page, world, open }) => {
  await open({ "note.txt": "old\n" });
  await composer(page).pressSequentially("/cr");
  await expect(completions(page)).toBeVisible();
  await composer(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(composer(page)).toHaveValue("/cr");

  await composer(page).fill("/delete_file note");
  await expect(completions(page)).toContainText("note.txt");
  await page.keyboard.press("Enter");
  await expect(chat(page).getByRole("alert")).toContainText("note");
  await expect(composer(page)).toHaveValue("/delete_file note");
  expect(world.read("note.txt")).toBe("old\n");

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(chat(page).getByRole("alert")).toBeHidden();
  await page.keyboard.press("Enter");
  await expect.poll(() => world.read("note.txt")).toBeNull();
});

test("a failure keeps the draft and leaves no session, and a path is a prompt", async ({
  page,
  world,
  model,
  open,
}) => {
  model.script(say("So it is."));
  const server = await open();
  await pick(page, "Mode", "Ask");
  await send(page, "/nonsense at all");
  await expect(chat(page).getByRole("alert")).toContainText("nonsense");
  await expect(composer(page)).toHaveValue("/nonsense at all");
  expect(await server.call("sessions.list", { workspace: world.workspace })).toEqual([]);

  await send(page, "/usr/bin/x is broken");
  await expectEnd(page, "So it is.");
  expect(model.requests[0]?.body.messages.at(-1)?.content).toContain("/usr/bin/x is broken");
  await send(page, "/mode plan");
  await expect(button(page, "Mode: Plan")).toBeVisible();
});

test("a shell command shows its output live while a round runs, and stops", async ({ page, model, open }) => {
  const step = hold(say("Thinking"), " done.");
  const command = "!printf '\\033[32mgrün\\033[0m\\n'; sleep 600";
  model.script(step, say("Seen."));
  await open();
  await send(page, "Go");
  await expect(conversation(page)).toContainText("Thinking");
  await composer(page).fill("/he");
  await expect(completions(page)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(completions(page)).toBeHidden();

  await send(page, command);
  const typed = callLine(page, command);
  await expect(typed.locator("[data-hue=green]")).toHaveText("grün");
  await expectAccessible(page);
  step.release();
  await expectEnd(page, "Thinking done.");
  await page.reload();
  await expect(typed.locator("[data-hue=green]")).toHaveText("grün");
  await typed.getByRole("button", { name: "Stop job" }).click();
  await expect(typed).toContainText("stopped");

  await send(page, "!echo $((6 * 7)); exit 3");
  await expect(callLine(page, "!echo $((6 * 7)); exit 3").getByText("exit 3", { exact: true })).toBeVisible();
  await send(page, "What happened?");
  await expectEnd(page, "Seen.");
  expect(JSON.stringify(model.requests[1]?.body.messages.slice(1))).toContain("42");
});

test("/undo and /redo go through the review, with its conflict dialog", async ({ page, world, model, open }) => {
  model.script(edit("a.txt", "old", "new"), say("Over."));
  await open({ "a.txt": "old\n" });
  await send(page, "Go");
  await expectEnd(page, "Over.");
  await send(page, "/undo");
  await expect(conversation(page)).toContainText("Undid changes to a.txt");
  expect(world.read("a.txt")).toBe("old\n");
  await send(page, "/redo");
  await expect(conversation(page)).toContainText("Redid changes to a.txt");
  expect(world.read("a.txt")).toBe("new\n");

  world.write({ "a.txt": "mine\n" });
  await send(page, "/undo");
  await expect(dialog(page).getByRole("region", { name: "Both sides of a.txt" })).toContainText("mine");
});
