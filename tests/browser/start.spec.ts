import type { Page } from "@playwright/test";
import { expect, test } from "../support";
import type { Server } from "../support/server";
import type { World } from "../support/world";
import { expectPlugins, numbered, openFile, press, runCommand, status, tab, text } from "./editing";

const project = { "long.txt": numbered(300), "other.txt": "other\n" };

async function expectStored(server: Server, { workspace }: World, part: string): Promise<void> {
  await expect.poll(async () => JSON.stringify(await server.call("workspace.state", { workspace }))).toContain(part);
}

/** Gives the function that lets the window's code come. */
async function reloadWithTextAlone(page: Page): Promise<() => void> {
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/assets/window-*.js", (route) => released.then(() => route.fallback()));
  await page.reload({ waitUntil: "commit" });
  await expect(text(page, "long.txt")).toBeFocused();
  await expect(status(page)).toHaveCount(0);
  return release;
}

test("the last file takes keys before the window has loaded, and stays as it is", async ({ page, world, open }) => {
  const server = await open(project);
  await openFile(page, "long.txt");
  await page.keyboard.press("Control+g");
  await page.keyboard.type("150");
  await page.keyboard.press("Enter");
  await expect(status(page)).toContainText("Ln 150, Col 1");
  await page.keyboard.type("unsaved ");
  await expectStored(server, world, '"head":[150,8]');
  await expectStored(server, world, "editor.box");
  const read = () => server.call("files.read", { workspace: world.workspace, path: "long.txt" });
  await expect.poll(async () => JSON.stringify(await read())).toContain("unsaved line 150");

  const release = await reloadWithTextAlone(page);
  await page.keyboard.type("early ");
  const line = text(page, "long.txt").getByText("line 150");
  await expect(line).toHaveText("unsaved early line 150");
  await expect(line).toBeInViewport();
  await expect(page).toHaveTitle(/^● long\.txt — /);
  const early = await line.boundingBox();
  // Nothing hears of this until the window has loaded.
  world.write({ "long.txt": `${numbered(300)}outside\n` });

  release();
  await expectPlugins(page);
  await expect(page.locator(".cm-editor")).toHaveCount(1);
  await expect(page.getByRole("tabpanel").getByRole("textbox")).toBeFocused();
  await expect(status(page)).toContainText("Ln 150, Col 15");
  expect(await line.boundingBox()).toMatchObject({ y: early?.y });
  await page.keyboard.press("Control+End");
  await expect(text(page, "long.txt")).toContainText("outside");
  await page.keyboard.press("Control+s");
  await expect
    .poll(() => world.read("long.txt"))
    .toBe(`${numbered(300).replace("line 150", "unsaved early $&")}outside\n`);
});

test("a command's keys, and what follows them, wait for the window", async ({ page, world, open }) => {
  const server = await open(project);
  await openFile(page, "long.txt");
  await expectStored(server, world, "editor.box");

  const release = await reloadWithTextAlone(page);
  await page.keyboard.type("a");
  await page.keyboard.press("Control+s");
  await page.keyboard.press("Control+p");
  await page.keyboard.type("otherx");
  await press(page, "Backspace", "Enter");
  await expect(text(page, "long.txt").locator(".cm-line").first()).toHaveText("aline 1");

  release();
  await expect(text(page, "other.txt")).toBeFocused();
  await expect.poll(() => world.read("long.txt")).toBe(`a${numbered(300)}`);
  await expect(tab(page, "long.txt")).not.toContainText("unsaved");
});

test("with Vim's keys, none of the first is typed into the file", async ({ page, world, open }) => {
  const server = await open(project);
  await openFile(page, "long.txt");
  await runCommand(page, "Toggle Vim Keys");
  await expect(page.locator(".cm-vimMode")).toBeVisible();
  await expectStored(server, world, "editor.box");

  const release = await reloadWithTextAlone(page);
  await page.keyboard.type("dd");
  await expect(text(page, "long.txt").locator(".cm-line").first()).toHaveText("line 2");
  release();
});

test("a window that opens on a file loads no locale's data, which would cost megabytes", async ({
  page,
  world,
  open,
}) => {
  const server = await open(project);
  await openFile(page, "long.txt");
  await expectStored(server, world, "long.txt");
  await page.addInitScript(() => {
    const uses: string[] = [];
    const note = (owner: object, name: string) => {
      const traps = { get: () => uses.push(name) && original };
      const original = Reflect.get(owner, name);
      Object.defineProperty(owner, name, traps);
    };
    for (const name of ["NumberFormat", "DateTimeFormat", "Collator"]) note(Intl, name);
    note(Number.prototype, "toLocaleString");
    Object.assign(window, { uses });
  });
  await page.reload();
  await expect(status(page)).toContainText("Ln 1, Col 1");
  await expectPlugins(page);
  expect(await page.evaluate("uses")).toEqual([]);
});
