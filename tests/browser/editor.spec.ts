import { rmSync } from "node:fs";
import type { Page } from "@playwright/test";
import { edit, expect, expectAccessible, say, test } from "../support";

const text = (page: Page, path: string) => page.getByRole("textbox", { name: `Text of ${path}` });
const lines = (page: Page, path: string) => text(page, path).locator(".cm-line");
const tab = (page: Page, name: string) => page.getByRole("tab", { name });

async function openFile(page: Page, path: string) {
  await page.getByRole("treeitem", { name: path }).dblclick();
  await expect(text(page, path)).toBeFocused();
}

test("edits are highlighted, searched and saved with the file's own line endings", async ({ page, world, open }) => {
  await open({ "main.ts": "const one = 1;\r\nconst two = 2;\r\n" });
  await openFile(page, "main.ts");
  await expect(page.locator(".syntax-keyword").first()).toHaveText("const");
  await page.keyboard.type("// né\n");
  await expect(tab(page, "main.ts")).toContainText("unsaved");
  await expect(page).toHaveTitle("● main.ts — project — Belay");
  await expect(page.getByRole("contentinfo")).toContainText(/Ln 2, Col 1.*UTF-8.*CRLF/);

  await page.keyboard.press("Control+s");
  await expect(tab(page, "main.ts")).not.toContainText("unsaved");
  expect(world.read("main.ts")).toBe("// né\r\nconst one = 1;\r\nconst two = 2;\r\n");

  await page.keyboard.press("Control+f");
  await page.keyboard.type("const");
  await expect(page.locator(".cm-searchMatch")).toHaveCount(2);
  await expectAccessible(page);
});

test("each tab keeps its cursor, scroll position and undo history", async ({ page, open }) => {
  await open({ "long.txt": Array.from({ length: 400 }, (_, index) => `line ${index + 1}\n`).join(""), "b.txt": "b\n" });
  await openFile(page, "long.txt");
  await page.keyboard.press("Control+g");
  await page.keyboard.type("300\n");
  await expect(text(page, "long.txt")).toBeFocused();
  await page.keyboard.type("here ");
  await expect(page.getByText("here line 300")).toBeInViewport();
  await openFile(page, "b.txt");
  await tab(page, "long.txt").click();
  await expect(page.getByText("here line 300")).toBeInViewport();
  await expect(page.getByRole("contentinfo")).toContainText("Ln 300, Col 6");
  await page.keyboard.press("Control+z");
  await expect(tab(page, "long.txt")).not.toContainText("unsaved");
});

test("unsaved text survives a crash", async ({ page, world, open }) => {
  const server = await open({ "a.txt": "one\n" });
  await openFile(page, "a.txt");
  await page.keyboard.type("mine ");
  await expect
    .poll(() => server.call("files.read", { workspace: world.workspace, path: "a.txt" }))
    .toMatchObject({ unsaved: { text: "mine one\n" } });
  await server.stop("SIGKILL");
  await page.goto("about:blank");
  await page.goto((await world.serve()).link);
  await expect(lines(page, "a.txt")).toHaveText(["mine one", ""]);
  await expect(tab(page, "a.txt")).toContainText("unsaved");
  expect(world.read("a.txt")).toBe("one\n");
});

test("a clean file follows the disk and keeps its cursor", async ({ page, world, open }) => {
  await open({ "a.txt": "one\ntwo\nthree\n" });
  await openFile(page, "a.txt");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  world.write({ "a.txt": "zero\none\ntwo\n3\n" });
  await expect(lines(page, "a.txt")).toHaveText(["zero", "one", "two", "3", ""]);
  await expect(page.getByRole("contentinfo")).toContainText("Ln 3, Col 2");
  await expect(tab(page, "a.txt")).not.toContainText("unsaved");
});

test("a change on disk is never overwritten without a choice", async ({ page, world, open }) => {
  await open({ "a.txt": "one\n" });
  await openFile(page, "a.txt");
  const bar = page.getByRole("alert").filter({ hasText: "changed on disk" });
  await page.keyboard.type("mine ");
  world.write({ "a.txt": "theirs\n" });
  await expect(bar).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Control+s");
  const dialog = page.getByRole("dialog", { name: "a.txt changed on disk" });
  await expect(dialog).toBeVisible();
  expect(world.read("a.txt")).toBe("theirs\n");
  await dialog.getByRole("button", { name: "Overwrite" }).click();
  await expect.poll(() => world.read("a.txt")).toBe("mine one\n");
  await expect(text(page, "a.txt")).toBeFocused();

  await page.keyboard.type("again ");
  world.write({ "a.txt": "theirs again\n" });
  await bar.getByRole("button", { name: "Keep mine" }).click();
  await page.keyboard.press("Control+s");
  await expect.poll(() => world.read("a.txt")).toBe("mine again one\n");

  await text(page, "a.txt").pressSequentially("dropped");
  world.write({ "a.txt": "the last word\n" });
  await bar.getByRole("button", { name: "Reload from disk" }).click();
  await expect(lines(page, "a.txt")).toHaveText(["the last word", ""]);
  await expect(tab(page, "a.txt")).not.toContainText("unsaved");
});

test("the agent's edit merges into unsaved text, and asks where the two meet", async ({ page, world, open }) => {
  await open({ "a.txt": "one\ntwo\nthree\n" });
  await openFile(page, "a.txt");
  await page.keyboard.type("mine ");
  await world.round([edit("a.txt", "three", "agent")]);
  await expect(lines(page, "a.txt")).toHaveText(["mine one", "two", "agent", ""]);
  await expect(page.getByRole("contentinfo")).toContainText("Ln 1, Col 6");
  expect(world.read("a.txt")).toBe("one\ntwo\nagent\n");
  await page.keyboard.press("Control+s");
  await expect.poll(() => world.read("a.txt")).toBe("mine one\ntwo\nagent\n");

  await page.keyboard.type("again ");
  await world.round([edit("a.txt", "mine one", "theirs")]);
  await expect(page.getByRole("alert").filter({ hasText: "changed on disk" })).toBeVisible();
  await expect(lines(page, "a.txt")).toHaveText(["mine again one", "two", "agent", ""]);
  expect(world.read("a.txt")).toBe("theirs\ntwo\nagent\n");
});

test("Undo and Redo merge into unsaved text", async ({ page, world, open }) => {
  const server = await open({ "a.txt": "one\ntwo\nthree\n" });
  await openFile(page, "a.txt");
  const { session } = await world.round([edit("a.txt", "three", "agent")]);
  await expect(lines(page, "a.txt")).toHaveText(["one", "two", "agent", ""]);
  await text(page, "a.txt").pressSequentially("mine ");
  await expect
    .poll(() => server.call("files.read", { workspace: world.workspace, path: "a.txt" }))
    .toMatchObject({ unsaved: { text: "mine one\ntwo\nagent\n" } });

  expect((await world.cli("undo", session)).status).toBe(0);
  await expect(lines(page, "a.txt")).toHaveText(["mine one", "two", "three", ""]);
  expect(world.read("a.txt")).toBe("one\ntwo\nthree\n");
  expect((await world.cli("redo", session)).status).toBe(0);
  await expect(lines(page, "a.txt")).toHaveText(["mine one", "two", "agent", ""]);
  await page.keyboard.press("Control+s");
  await expect.poll(() => world.read("a.txt")).toBe("mine one\ntwo\nagent\n");
});

test("Undo All keeps what was typed a moment before", async ({ page, world, model, open }) => {
  model.script(edit("a.txt", "three", "agent"), say("Done."));
  await open({ "a.txt": "one\ntwo\nthree\n" });
  await page.getByRole("textbox", { name: "Prompt" }).fill("Change the last line");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Undo All" })).toBeVisible();
  await openFile(page, "a.txt");
  await page.keyboard.type("mine ");
  await page.getByRole("button", { name: "Undo All" }).click();
  await expect(lines(page, "a.txt")).toHaveText(["mine one", "two", "three", ""]);
  await expect(page.getByText("changed on disk")).toBeHidden();
  expect(world.read("a.txt")).toBe("one\ntwo\nthree\n");
});

test("closing a tab with unsaved text asks", async ({ page, world, open }) => {
  await open({ "a.txt": "one\n" });
  const dialog = page.getByRole("dialog", { name: "Save your changes to a.txt?" });
  await openFile(page, "a.txt");
  await page.keyboard.type("dropped ");
  await page.keyboard.press("Alt+w");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await tab(page, "a.txt").getByTitle("Close").click();
  await dialog.getByRole("button", { name: "Don't save" }).click();
  await expect(page.getByRole("tab", { includeHidden: true })).toHaveCount(0);

  await openFile(page, "a.txt");
  await page.keyboard.type("saved ");
  await page.keyboard.press("Alt+w");
  await dialog.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByRole("tab", { includeHidden: true })).toHaveCount(0);
  expect(world.read("a.txt")).toBe("saved one\n");
});

test("a deleted file says so, and its unsaved text can be saved after a reload", async ({ page, world, open }) => {
  const server = await open({ "a.txt": "one\n" });
  await openFile(page, "a.txt");
  await page.keyboard.type("mine ");
  rmSync(world.path("a.txt"));
  await expect(page.getByText("This file was deleted.")).toBeVisible();
  await expect
    .poll(async () => Object.values(await server.call("workspace.state", { workspace: world.workspace })))
    .toContain("mine one\n");
  await page.reload();
  await page.getByRole("button", { name: "Save it again" }).click();
  await expect(page.getByText("This file was deleted.")).toBeHidden();
  expect(world.read("a.txt")).toBe("mine one\n");
});

test("a file that is not text gives the reason", async ({ page, open }) => {
  await open({ "data.bin": Uint8Array.from([0, 1, 2, 0, 255, 0, 0, 7]) });
  await page.getByRole("treeitem", { name: "data.bin" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(/data.bin cannot be shown.*binary/i);
});
