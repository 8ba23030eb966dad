import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { create, expect, expectAccessible, hold, read, say, shell, test, together } from "../support";
import { chat, conversation, expectEnd, send } from "./chatting";
import { button, dialog, numbered, runCommand } from "./reviewing";
import { chosenStep, detail, marked, trajectory } from "./tracing";

const field = (page: Page) => page.getByRole("textbox", { name: "Search all history" });
const found = (page: Page) => page.getByRole("listbox", { name: "Found in the history" });
const hits = (page: Page) => found(page).getByRole("option");

test("a hit in the sidebar opens at its call, and hits are paged", async ({ page, world, model, open }) => {
  const notes = Array.from({ length: 60 }, (_, index) => `notes/${index}.txt`);
  world.write({
    "page.html": "<img src=x onerror=alert(1)> 税率\n",
    ...Object.fromEntries(notes.map((path) => [path, "A note\n"])),
  });
  const steps = [shell("true --force-with-lease"), read("page.html"), together(...notes.map(read))];
  const { session } = await world.round(steps, { prompt: "Ship it" });
  const server = await open();
  await button(page, "Sessions").click();

  // Enter does not wait for the hits to show.
  await field(page).pressSequentially("--FORCE-w\n");
  await expect(chosenStep(page)).toContainText("true --force-with-lease");
  await expect(hits(page)).toContainText(["Ship it"]);
  await expect(hits(page).locator("mark")).toHaveText("--force-w");
  await expect(chat(page).getByRole("heading", { name: "Ship it" })).toBeVisible();
  await expectAccessible(page);

  await field(page).fill("税");
  await expect(hits(page)).toContainText(["(1)> 税率"]);
  await hits(page).click();
  await expect(chosenStep(page)).toContainText("page.html");
  await expect(detail(page)).toContainText("<img src=x onerror=alert(1)>");

  await field(page).fill("a note");
  await expect(page.getByText("50+ hits")).toBeVisible();
  await field(page).press("ArrowDown");
  await expect(found(page)).toBeFocused();
  await page.keyboard.press("End");
  await expect(page.getByText("60 hits")).toBeVisible();
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await expect(found(page).getByRole("option", { selected: true })).toHaveAttribute("aria-posinset", "60");
  await expect(chosenStep(page)).toContainText("notes/");

  // The search follows a round, and its Esc does not stop one.
  const reply = hold(say("Looking. "), 'It is "*(% here.');
  model.script(reply);
  await send(page, "Once more");
  await reply.reached;
  await field(page).press("Escape");
  await expect(page.getByRole("option", { name: "Ship it Running" })).toBeVisible();
  await field(page).fill('"*(%');
  await expect(page.getByText("Nothing matches")).toBeVisible();
  reply.release();
  await expectEnd(page, "here.");
  await expect(hits(page).locator("mark")).toHaveText('"*(%');

  await server.call("sessions.label", { session, title: "Spring release", archived: true });
  await expect(hits(page)).toContainText(["Spring release · archived"]);
  await field(page).fill("spring");
  await expect(hits(page)).toContainText(["2 rounds"]);
  await server.call("sessions.delete", { session });
  await expect(page.getByText("Nothing matches")).toBeVisible();
});

test("a hit shows its text in an attachment, and in a result as the model had it", async ({ page, world, open }) => {
  world.write({ "notes.txt": "Mind the ledger\n", "long.txt": numbered(9000) });
  await world.round([shell("cat long.txt"), create("made.txt", "one\ntwo\n")], { prompt: "Follow @notes.txt" });
  await open();
  await button(page, "Sessions").click();

  await field(page).fill("the ledger");
  await hits(page).click();
  await expect.poll(() => marked(page)).toEqual(["the ledger"]);
  await expect(detail(page)).toContainText("Files that this round changedmade.txtadded+2 -0");
  await expectAccessible(page);

  // Only the note that stands for the cut names this tool.
  await field(page).fill("expand_context");
  await hits(page).filter({ hasText: "expand_context" }).click();
  await expect(chosenStep(page)).toContainText("cat long.txt");
  await expect.poll(() => marked(page)).toEqual(["expand_context"]);
  await button(detail(page), "Show it as it was printed").click();
  await expect(detail(page)).toContainText("line 4500");
});

test("Spotlight and the sidebar search this workspace or all, and open another's hit", async ({
  page,
  world,
  model,
  open,
}) => {
  const { workspace } = world;
  const other = join(world.folder, "billing");
  mkdirSync(other);
  Object.assign(world, { workspace: other });
  await world.round([shell("true migrate_ledger_v2"), shell("true afterwards")], { prompt: "Move the ledger" });
  Object.assign(world, { workspace });
  model.script(shell("true migrate_cart"), say("Moved."));
  await open();
  await send(page, "Move the cart");
  await expectEnd(page, "Moved.");

  await runCommand(page, "Search History in This Workspace…");
  await expect(dialog(page)).toContainText("Type any text");
  await page.keyboard.type("migrate_");
  const entries = dialog(page).getByRole("option");
  await expect(entries).toContainText(["migrate_cart", "Search all workspaces"]);
  await entries.last().click();
  await expect(entries).toContainText(["Move the cart", "billing · Move the ledger"]);
  await expectAccessible(page);
  await page.keyboard.type("ledger\n");
  await expect(chosenStep(page)).toContainText("true migrate_ledger_v2");
  await expect(conversation(page)).toContainText("Moved.");
  await expect(page).toHaveTitle(/project — Belay$/);

  await button(page, "Sessions").click();
  await field(page).fill("afterw");
  await button(page, "Search all workspaces").click();
  await hits(page).filter({ hasText: "billing" }).click();
  await expect(chosenStep(page)).toContainText("true afterwards");
  await page.getByRole("radio", { name: "This workspace" }).click();
  await expect(page.getByText("Nothing matches")).toBeVisible();
});

test("a hit in a moved project offers to relink, and a terminal's relink and delete reach the window", async ({
  page,
  world,
  open,
}) => {
  const { workspace } = world;
  async function recordAndMove(name: string): Promise<{ folder: string; session: string }> {
    const folder = join(world.folder, name);
    mkdirSync(folder);
    Object.assign(world, { workspace: folder });
    const { session } = await world.round([shell(`touch ${name}$((6 * 7)).txt`)], { prompt: `In ${name}` });
    Object.assign(world, { workspace });
    renameSync(folder, `${folder}-moved`);
    return { folder, session };
  }
  const [shop, depot] = [await recordAndMove("shop"), await recordAndMove("depot")];
  await open();
  await button(page, "Sessions").click();
  await field(page).fill("shop42.txt");
  await button(page, "Search all workspaces").click();
  await hits(page).filter({ hasText: "shop42" }).first().click();
  await expect(chosenStep(page)).toContainText("In shop");
  await expect.poll(() => marked(page)).toEqual(["shop42.txt"]);
  await expect(trajectory(page)).toContainText("belongs to a folder that is gone");
  await button(trajectory(page), "Relink…").click();
  await button(dialog(page), `Relink ${shop.folder}`).click();
  await expect(button(page, "Restore to here")).toBeVisible();
  await expect(chat(page).getByRole("heading", { name: "In shop" })).toBeVisible();

  await field(page).fill("");
  const sessions = page.getByRole("listbox", { name: "Sessions" }).getByRole("option");
  await expect(sessions).toContainText(["In shop"]);
  expect((await world.cli("relink", depot.folder)).status).toBe(0);
  await expect(sessions).toContainText(["In depot", "In shop"]);
  expect((await world.cli("delete", shop.session, "--yes")).status).toBe(0);
  await expect(sessions).toHaveText([/In depot/]);
  await expect(trajectory(page)).toBeHidden();
});
