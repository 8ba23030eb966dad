import { rmSync, truncateSync } from "node:fs";
import { edit, expect, expectAccessible, say, test } from "../support";
import { interceptAnswers } from "../support/delays";
import { lines, numbered, openFile, press, runCommand, status, tab, text } from "./editing";

test("edits are highlighted, searched and saved with the file's own line endings", async ({ page, world, open }) => {
  await open({ "main.ts": "const one = 1;\r\nconst two = 2;\r\n" });
  await openFile(page, "main.ts");
  await expect(page.locator(".syntax-keyword").first()).toHaveText("const");
  await page.keyboard.type("// né\n");
  await expect(tab(page, "main.ts")).toContainText("unsaved");
  await expect(page).toHaveTitle("● main.ts — project — Belay");
  await expect(status(page)).toContainText(/Ln 2, Col 1.*UTF-8.*CRLF/);

  await page.keyboard.press("Control+s");
  await expect(tab(page, "main.ts")).not.toContainText("unsaved");
  expect(world.read("main.ts")).toBe("// né\r\nconst one = 1;\r\nconst two = 2;\r\n");

  await page.keyboard.press("Control+f");
  await page.keyboard.type("const");
  await expect(page.locator(".cm-searchMatch")).toHaveCount(2);
  await expectAccessible(page);
});

test("each tab keeps its cursor, scroll position and undo history", async ({ page, open }) => {
  await open({ "long.txt": numbered(400), "b.txt": "b\n" });
  await openFile(page, "long.txt");
  await page.keyboard.press("Control+g");
  await page.keyboard.type("300\n");
  await expect(text(page, "long.txt")).toBeFocused();
  await page.keyboard.type("here ");
  await expect(page.getByText("here line 300")).toBeInViewport();
  await openFile(page, "b.txt");
  await tab(page, "long.txt").click();
  await expect(page.getByText("here line 300")).toBeInViewport();
  await expect(status(page)).toContainText("Ln 300, Col 6");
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

test("what changed on disk while Belay was closed merges into unsaved text, unless they meet", async ({
  page,
  world,
  open,
}) => {
  const server = await open({ "apart.txt": "one\r\ntwo\r\nthree\r\n", "meeting.txt": "one\ntwo\n" });
  for (const path of ["meeting.txt", "apart.txt"]) {
    await openFile(page, path);
    await page.keyboard.type("mine ");
    await expect
      .poll(() => server.call("files.read_buffer", { workspace: world.workspace, path }))
      .toMatchObject({ text: expect.stringContaining("mine one") });
  }
  await page.goto("about:blank");
  await server.stop();
  world.write({ "apart.txt": "one\r\ntwo\r\ntheirs\r\n", "meeting.txt": "theirs\ntwo\n" });
  await page.goto((await world.serve()).link);
  const bar = page.getByRole("alert").filter({ hasText: "changed on disk" });

  await openFile(page, "apart.txt");
  await expect(lines(page, "apart.txt")).toHaveText(["mine one", "two", "theirs", ""]);
  await expect(bar).toBeHidden();
  await page.keyboard.press("Control+s");
  await expect.poll(() => world.read("apart.txt")).toBe("mine one\r\ntwo\r\ntheirs\r\n");

  await openFile(page, "meeting.txt");
  await expect(bar).toBeVisible();
  await expect(lines(page, "meeting.txt")).toHaveText(["mine one", "two", ""]);
});

test("a save does not wait for the code of other features", async ({ page, world, open }) => {
  await page.route("**/assets/plugin-*.js", () => {});
  await open({ "a.txt": "one\n" });
  await page.getByRole("treeitem", { name: "a.txt" }).dblclick();
  await expect(text(page, "a.txt")).toBeFocused();
  await page.keyboard.type("mine ");
  await page.keyboard.press("Control+s");
  await expect.poll(() => world.read("a.txt")).toBe("mine one\n");
  await expect(tab(page, "a.txt")).not.toContainText("unsaved");
  expect(await page.locator(".cm-changeGutter").count(), "the code is still held back").toBe(0);
  expect(await page.getByText("was not formatted").count()).toBe(0);
});

test("the cursor and the scroll position come back after a restart", async ({ page, world, open }) => {
  const server = await open({ "long.txt": numbered(600) });
  await openFile(page, "long.txt");
  await page.keyboard.press("Control+g");
  await page.keyboard.type("300\n");
  await expect(page.getByText("line 300", { exact: true })).toBeInViewport();
  await press(page, "ArrowRight", "ArrowRight");
  await text(page, "long.txt").getByText("line 300").hover();
  await page.mouse.wheel(0, 2000);
  await expect(page.getByText("line 400", { exact: true })).toBeInViewport();
  await expect
    .poll(async () => JSON.stringify(await server.call("workspace.state", { workspace: world.workspace })))
    .toMatch(/"top":3[7-9]\d/);
  await server.stop("SIGKILL");
  await page.goto("about:blank");
  await page.goto((await world.serve()).link);
  await expect(status(page)).toContainText("Ln 300, Col 3");
  await expect(text(page, "long.txt")).toBeFocused();
  await expect(page.getByText("line 400", { exact: true })).toBeInViewport();
});

test("two panes show one text with one history, and a cursor each", async ({ page, world, open }) => {
  await open({ "a.txt": "one\ntwo\n" });
  await openFile(page, "a.txt");
  await page.keyboard.type("left ");
  await page.keyboard.press("Control+\\");
  const [left, right] = [text(page, "a.txt").first(), text(page, "a.txt").nth(1)];
  await expect(right).toBeFocused();
  await expect(status(page)).toContainText("Ln 1, Col 6");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("right");
  await expect(left.locator(".cm-line")).toHaveText(["left one", "two", "right"]);
  await left.focus();
  await expect(status(page)).toContainText("Ln 1, Col 6");
  await page.keyboard.press("Control+z");
  await expect(right.locator(".cm-line")).toHaveText(["left one", "two", ""]);
  await press(page, "Control+Shift+Z", "Control+s");
  await expect.poll(() => world.read("a.txt")).toBe("left one\ntwo\nright");
});

test("a clean file follows the disk and keeps its cursor", async ({ page, world, open }) => {
  await open({ "a.txt": "one\ntwo\nthree\n" });
  await openFile(page, "a.txt");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  world.write({ "a.txt": "zero\none\ntwo\n3\n" });
  await expect(lines(page, "a.txt")).toHaveText(["zero", "one", "two", "3", ""]);
  await expect(status(page)).toContainText("Ln 3, Col 2");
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
  await expect(bar).toBeHidden();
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

test("a collision is marked in the gutter, and settled by comparing", async ({ page, world, open }) => {
  await open({ "a.txt": numbered(30) });
  await openFile(page, "a.txt");
  await page.keyboard.type("apart ");
  await press(page, "Home", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
  await page.keyboard.type("mine ");
  const theirs = numbered(30).replace("line 5", "theirs 5").replace("line 25", "theirs 25");
  world.write({ "a.txt": theirs });
  const marked = page.locator(".cm-lineNumbers .cm-collisionGutter");
  await expect(marked).toHaveText(["5"]);
  await press(page, "Control+Home", "Enter");
  await expect(marked).toHaveText(["6"]);
  await press(page, "Backspace", "Control+s");
  await page.getByRole("dialog").getByRole("button", { name: "Compare" }).click();

  const comparison = page.getByRole("textbox", { name: "a.txt compared with the disk" });
  await expect(comparison.locator(".cm-deletedLine")).toHaveText(["line 1", "theirs 5", "theirs 25"]);
  await expectAccessible(page);
  await comparison.getByRole("button", { name: "Use the disk's" }).last().click();
  await page.getByRole("button", { name: "Keep this text" }).click();
  await expect(text(page, "a.txt")).toBeFocused();
  await expect(marked).toHaveCount(0);
  expect(world.read("a.txt")).toBe(theirs);
  await page.keyboard.press("Control+s");
  await expect.poll(() => world.read("a.txt")).toBe(`apart ${theirs.replace("theirs 5", "mine line 5")}`);
});

test("auto-save writes by itself, but never over a change on disk", async ({ page, world, open }) => {
  world.configure({ "config.toml": '[editor]\nauto_save = "on_focus_change"\n' });
  await open({ "a.txt": "one\n", "b.txt": "b\n" });
  await openFile(page, "a.txt");
  await page.keyboard.type("left ");
  await page.getByRole("textbox", { name: "Prompt" }).click();
  await expect.poll(() => world.read("a.txt")).toBe("left one\n");

  await text(page, "a.txt").pressSequentially("mine ");
  world.write({ "a.txt": "theirs\n" });
  await expect(page.getByRole("button", { name: "Keep mine" })).toBeVisible();
  await runCommand(page, "Toggle Auto-Save");
  await expect(page.getByText("Auto-save is off")).toBeVisible();
  await runCommand(page, "Toggle Auto-Save");
  await openFile(page, "b.txt");
  await page.keyboard.type("paused ");
  await expect.poll(() => world.read("b.txt")).toBe("paused b\n");
  expect(world.read("a.txt")).toBe("theirs\n");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("the agent's edit merges into unsaved text, and asks where the two meet", async ({ page, world, open }) => {
  await open({ "a.txt": "one\ntwo\nthree\n" });
  await openFile(page, "a.txt");
  await page.keyboard.type("mine ");
  await world.round([edit("a.txt", "three", "agent")]);
  await expect(lines(page, "a.txt")).toHaveText(["mine one", "two", "agent", ""]);
  await expect(status(page)).toContainText("Ln 1, Col 6");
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
  await expect(dialog).toBeVisible();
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

test("a reload right after a key keeps the cursor", async ({ page, open }) => {
  await open({ "a.txt": "one\n" });
  await openFile(page, "a.txt");
  await page.keyboard.press("End");
  await page.reload();
  await expect(status(page)).toContainText("Ln 1, Col 4");
});

test("a deleted file says so, and its unsaved text can be saved after a reload", async ({ page, world, open }) => {
  const server = await open({ "a.txt": "one\n" });
  await openFile(page, "a.txt");
  await page.keyboard.type("mine ");
  rmSync(world.path("a.txt"));
  await expect(page.getByText("This file was deleted.")).toBeVisible();
  const unsaved = async () =>
    (await server.call("files.read_buffer", { workspace: world.workspace, path: "a.txt" }))?.text;
  await expect.poll(unsaved).toBe("mine one\n");
  await page.reload();
  await page.getByRole("button", { name: "Save it again" }).click();
  await expect(page.getByText("This file was deleted.")).toBeHidden();
  expect(world.read("a.txt")).toBe("mine one\n");

  await test.step("also when it is deleted while the window is closed", async () => {
    await page.getByRole("textbox", { name: "Text of a.txt" }).press("Control+End");
    await page.keyboard.type("more");
    await expect.poll(unsaved).toBe("mine one\nmore");
    await page.goto("about:blank");
    rmSync(world.path("a.txt"));
    await page.goto(server.link);
    await page.getByRole("button", { name: "Save it again" }).click();
    await expect.poll(() => world.read("a.txt")).toBe("mine one\nmore");
  });
});

test("a binary or huge file is declined or read-only, with the reason", async ({ page, world, open }) => {
  const huge = `${"x".repeat(169)}\n`.repeat(100_000);
  world.write({ "giant.log": huge });
  truncateSync(world.path("giant.log"), 65 * 2 ** 20);
  await open({ "data.bin": Uint8Array.from([0, 1, 2, 0, 255, 0, 0, 7]), "huge.log": huge });
  await page.getByRole("treeitem", { name: "data.bin" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(/data.bin cannot be shown.*binary/i);
  await page.getByRole("treeitem", { name: "giant.log" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(/giant.log cannot be shown.*MiB/);

  await openFile(page, "huge.log");
  await expect(page.getByRole("tabpanel").getByRole("status")).toContainText(/Read-only.*MiB/);
  await page.keyboard.type("typed\t");
  await page.keyboard.press("ArrowDown");
  await expect(status(page)).toContainText("Ln 2, Col 1");
  await expect(tab(page, "huge.log")).not.toContainText("unsaved");
});

test("a file that arrives late does not take the typing from Spotlight", async ({ page, open }) => {
  const holdAnswers = await interceptAnswers(page);
  await open({ "late.txt": "as it was\n" });
  const release = holdAnswers("files.read");
  await page.getByRole("treeitem", { name: "late.txt" }).dblclick();
  await page.keyboard.press("ControlOrMeta+P");
  const field = page.getByRole("dialog").getByRole("combobox");
  await expect(field).toBeFocused();
  release();
  await expect(page.locator(".cm-content")).toHaveText("as it was");
  await page.keyboard.type("more");
  await expect(field).toHaveValue("more");
  await expect(page.locator(".cm-content")).toHaveText("as it was");
});

test("the cursor is lit while it moves, blinks with no animation, and comes to rest lit", async ({ page, open }) => {
  await page.clock.install();
  await open({ "a.txt": "one\n" });
  await openFile(page, "a.txt");
  await expect(text(page, "a.txt")).toBeFocused();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  const layer = page.locator(".cm-focused .cm-cursorLayer");
  async function opacityAfter(ms: number): Promise<string> {
    await page.clock.runFor(ms);
    return layer.evaluate((element) => getComputedStyle(element).opacity + element.getAnimations().join());
  }
  await page.keyboard.type("x");
  expect([await opacityAfter(500), await opacityAfter(200)]).toEqual(["1", "0"]);
  await page.keyboard.type("y");
  expect([await opacityAfter(0), await opacityAfter(700), await opacityAfter(600)]).toEqual(["1", "0", "1"]);
  expect([await opacityAfter(9000), await opacityAfter(600), await opacityAfter(600)]).toEqual(["1", "1", "1"]);
});
