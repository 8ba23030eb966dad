import type { Page } from "@playwright/test";
import { create, edit, expect, expectAccessible, type World } from "../support";
import { button, card, composer, dialog, test, toasts } from "./reviewing";

const conversation = (page: Page) => page.getByRole("region", { name: "Conversation" });
const askToRestore = (page: Page) => button(page, "Restore to before round 2").click();
const disk = (world: World) => [world.read("a.txt"), world.read("b.txt")];

async function expectRewound(page: Page) {
  await expect(composer(page)).toHaveValue("Prompt 2");
  await expect(conversation(page).getByText("Finished 1.")).toBeVisible();
  await expect(conversation(page).getByText("Finished 2.")).toBeHidden();
}

test.beforeEach(async ({ agent }) => {
  await agent.start({ "a.txt": "zero\n" }, edit("a.txt", "zero", "one"));
  await agent.round(edit("a.txt", "one", "two"), create("b.txt", "fresh\n"));
});

test("restoring reverts the files changed since, kept ones too", async ({ page, world }) => {
  await button(card(page, 2), "Keep b.txt").click();
  await askToRestore(page);
  await expect(dialog(page)).toContainText("The agent has changed 2 files since then.");
  await expect(dialog(page)).toContainText("This takes back changes that you kept, in 1 file.");
  await expectAccessible(page);
  await button(dialog(page), "Cancel").click();
  await expect(conversation(page)).toContainText("Finished 2.");
  expect(disk(world)).toEqual(["two\n", "fresh\n"]);

  await askToRestore(page);
  await button(dialog(page), "Restore and revert files").click();
  await expectRewound(page);
  expect(disk(world)).toEqual(["one\n", null]);
  await button(toasts(page), "Redo files").click();
  await expect.poll(() => disk(world)).toEqual(["two\n", "fresh\n"]);
});

test("restoring can keep the files as they are", async ({ page, world }) => {
  await askToRestore(page);
  await dialog(page).getByRole("radio", { name: "Keep the files as they are" }).check();
  await button(dialog(page), "Restore and keep files").click();
  await expectRewound(page);
  expect(disk(world)).toEqual(["two\n", "fresh\n"]);
});

test("there is no question about files when none is left to take back", async ({ page, world }) => {
  await button(card(page, 2), "Undo All").click();
  await askToRestore(page);
  await expect(dialog(page)).toContainText("There are no changes to files to take back.");
  await button(dialog(page), "Restore").click();
  await expectRewound(page);
  expect(disk(world)).toEqual(["one\n", null]);
});

for (const [choice, result] of Object.entries({ Skip: "mine\n", Restore: "one\n" })) {
  test(`a conflict stops the restore until "${choice}" is chosen`, async ({ page, world }) => {
    world.write({ "a.txt": "mine\n" });
    for (const answer of ["Cancel", choice]) {
      await askToRestore(page);
      await button(dialog(page), "Restore and revert files").click();
      await expect(dialog(page).getByRole("region", { name: "Both sides of a.txt" })).toContainText("mine");
      expect(disk(world)).toEqual(["mine\n", "fresh\n"]);
      if (answer === "Cancel") await expectAccessible(page);
      else await dialog(page).getByRole("radio", { name: answer, exact: true }).click();
      await dialog(page)
        .getByRole("button", { name: answer === "Cancel" ? answer : /^Revert/ })
        .click();
    }
    await expectRewound(page);
    expect(disk(world)).toEqual([result, null]);
  });
}
