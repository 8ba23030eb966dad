import { rmSync } from "node:fs";
import type { Page } from "@playwright/test";
import { askFirst, create, edit, expect, expectAccessible, say, shell, test } from "../support";

const project = {
  "README.md": "# Shop\n",
  "src/billing/invoice.ts": "one\ntwo\nthree\n",
  "src/server.ts": "start();\n",
};
const item = (page: Page, name: string) => page.getByRole("treeitem", { name, exact: true });
const widthOf = async (page: Page, id: string) => Math.round((await page.getByTestId(id).boundingBox())?.width ?? 0);

test("the window names the folder, its branch and what Undo covers", async ({ page, world, open }) => {
  world.write(project);
  world.commit();
  await open();
  await expect(page).toHaveTitle("project — Belay");
  await expect(page.getByTitle("On branch main")).toBeVisible();
  await expect(page.getByText("Go to a file")).toBeVisible();
  await expectAccessible(page);
  world.git("switch", "--quiet", "--create", "retry");
  await expect(page.getByTitle("On branch retry")).toBeVisible();
  await page.getByRole("button", { name: "3 files covered by Undo" }).click();
  await expect(page.getByRole("heading", { name: "Undo history" })).toBeInViewport();
});

test("the explorer works by keyboard and follows the disk", async ({ page, world, open }) => {
  world.write({ ...project, ".gitignore": "target/\n", "target/out.txt": "" });
  world.commit();
  await open();
  await expect(item(page, "target")).toHaveAttribute("title", "target (ignored)");
  await page.keyboard.press("Control+Shift+E");
  await page.keyboard.press("s");
  await page.keyboard.press("ArrowRight");
  await expect(item(page, "server.ts")).toBeVisible();
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("textbox", { name: "Text of src/server.ts" })).toBeFocused();

  world.write({ "src/new/deep.ts": "" });
  rmSync(world.path("README.md"));
  await expect(item(page, "new")).toBeVisible();
  await expect(item(page, "README.md")).toBeHidden();
});

test("a click previews a file, and an edit keeps its tab", async ({ page, open }) => {
  await open({ "a.txt": "", "b.txt": "", "c.txt": "" });
  await item(page, "a.txt").click();
  await item(page, "b.txt").click();
  await expect(page.getByRole("tab")).toHaveText(["b.txt"]);
  await page.getByRole("textbox", { name: "Text of b.txt" }).pressSequentially("x");
  await item(page, "c.txt").click();
  await expect(page.getByRole("tab")).toHaveText(["b.txt(unsaved)", "c.txt"]);
});

test("a long folder renders only the rows in view", async ({ page, open }) => {
  await open(Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`file-${1000 + index}.txt`, ""])));
  await page.getByRole("tree").press("End");
  await expect(item(page, "file-1999.txt")).toBeInViewport();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(100);
});

test("Spotlight opens a file at a line, and runs commands", async ({ page, open }) => {
  await open(project);
  await page.getByRole("button", { name: "Files, symbols, commands, sessions" }).click();
  await page.keyboard.type("invo");
  await expect(page.getByRole("option", { name: "invoice.ts" }).locator("mark")).toHaveText("invo");
  await expectAccessible(page);
  await page.keyboard.type(":3\n");
  await expect(page.getByRole("contentinfo")).toContainText("Ln 3, Col 1");
  await expect(item(page, "invoice.ts")).toHaveAttribute("aria-selected", "true");

  await page.keyboard.press("Control+p");
  await page.keyboard.type("srvr\n");
  await expect(page.getByRole("textbox", { name: "Text of src/server.ts" })).toBeFocused();

  await page.keyboard.press("Control+Shift+P");
  await page.keyboard.type("zzzz");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("textbox", { name: "Text of src/server.ts" })).toBeFocused();
  await page.keyboard.press("Control+Shift+P");
  await page.keyboard.type("close all\n");
  await expect(page.getByText("Go to a file")).toBeVisible();
});

test("panes resize, collapse and widen, and the layout survives a reload", async ({ page, world, open }) => {
  const server = await open(project);
  const chat = page.getByRole("complementary", { name: "Chat" });
  await item(page, "README.md").dblclick();
  const handle = await page.getByRole("separator", { name: "Resize the sidebar" }).boundingBox();
  const before = await widthOf(page, "sidebar");
  await page.mouse.move(handle?.x ?? 0, 400);
  await page.mouse.down();
  await page.mouse.move((handle?.x ?? 0) + 80, 400, { steps: 4 });
  await page.mouse.up();
  await expect.poll(() => widthOf(page, "sidebar")).toBe(before + 80);
  await page.getByRole("textbox", { name: "Prompt" }).fill("A draft");
  await page.keyboard.press("Control+Alt+b");
  await expect(chat).toBeHidden();
  await expect
    .poll(() => server.call("workspace.state", { workspace: world.workspace }))
    .toMatchObject({ "shell.layout": { sidebarWidth: before + 80, chatOpen: false } });

  await page.reload();
  await expect(page.getByRole("tab")).toHaveText(["README.md"]);
  await expect.poll(() => widthOf(page, "sidebar")).toBe(before + 80);
  await expect(chat).toBeHidden();
  await page.keyboard.press("Control+l");
  await expect(page.getByRole("textbox", { name: "Prompt" })).toBeFocused();
  await expect(page.getByRole("textbox", { name: "Prompt" })).toHaveValue("A draft");

  await page.keyboard.press("Control+Shift+P");
  await page.keyboard.type("widen\n");
  await expect(page.getByRole("tree")).toBeHidden();
  await expect.poll(async () => (await chat.boundingBox())?.width).toBeGreaterThan(1300);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Explorer" }).click();
  await expect(page.getByRole("tree")).toBeVisible();
  await page.keyboard.press("Control+b");
  await expect.poll(() => widthOf(page, "sidebar")).toBe(0);
});

test("a round run in a terminal shows in the sessions and marks its files", async ({ page, world, open }) => {
  await open(project);
  await page.getByRole("button", { name: "Sessions", exact: true }).click();
  await expect(page.getByText("No sessions yet")).toBeVisible();
  await world.round([edit("README.md", "Shop", "Store"), create("NEWS.md", "News\n")], { prompt: "Rename the shop" });
  const session = page.getByRole("option", { name: "Rename the shop" });
  await expect(session).toContainText("2 files to review");
  await expect(page.getByRole("img", { name: "Changes wait for your review" })).toBeVisible();
  await session.click();
  await expect(page.getByText("2 files changed this round")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Explorer" }).click();
  await expect(item(page, "README.md")).toHaveText("README.mdM");
  await expect(item(page, "NEWS.md")).toHaveText("NEWS.mdA");
  await page.keyboard.press("Control+Alt+n");
  await expect(page.getByText("2 files changed this round")).toBeHidden();
  await page.keyboard.press("Control+p");
  await page.keyboard.type("rename the\n");
  await page.getByRole("button", { name: "Keep All" }).click();
  await expect(item(page, "README.md")).toHaveText("README.md");
  await expect(page.getByRole("img", { name: "Changes wait for your review" })).toBeHidden();
});

test("a round that waits for approval says so, after a reload too", async ({ page, world, model, open }) => {
  askFirst(world);
  model.script(shell("echo made > made.txt"), say("Done."));
  await open(project);
  await page.getByRole("textbox", { name: "Prompt" }).fill("Make a file");
  await page.keyboard.press("Enter");
  const dot = page.getByRole("img", { name: "A session needs you" });
  await expect(dot).toBeVisible();
  await page.reload();
  await page.getByRole("button", { name: "Sessions", exact: true }).click();
  await expect(page.getByRole("option", { name: "Make a file" })).toContainText("Needs you");
  await page.getByRole("button", { name: "Deny", exact: true }).click();
  await expect(dot).toBeHidden();
});

test("a lost connection and a refused token each get a banner", async ({ page, world, open }) => {
  const server = await open(project);
  await expect(item(page, "src")).toBeVisible();
  await server.stop();
  await expect(page.getByText("The connection to Belay is lost.")).toBeVisible();
  await expectAccessible(page);
  const next = await world.serve();
  await page.goto(`${next.url}/#token=${server.token}`);
  await expect(page.getByText("Belay refused this page's token.")).toBeVisible();
  await expectAccessible(page);
});

test("Spotlight keeps the focus from a view that loads late, and lists what it last ran first", async ({
  page,
  open,
}) => {
  await open({ "a.txt": "a\n" });
  await expect(page.getByRole("treeitem", { name: "a.txt" })).toBeVisible();
  await page.keyboard.press("Control+Shift+P");
  await page.getByRole("textbox", { name: "Prompt", includeHidden: true }).focus();
  await page.keyboard.type("Show Jobs\n");
  await expect(page.getByRole("tab", { name: "Jobs" })).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("Control+Shift+P");
  await expect(page.getByRole("option").first()).toHaveText("Show Jobs");
});
