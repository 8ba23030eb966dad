import type { Page } from "@playwright/test";
import { expect, expectAccessible } from "../support";
import { tinyModel } from "../support/gguf";
import { test } from "../support/hub";
import { button, dialog, runCommand, toasts } from "./reviewing";
import { expectReply, openSettings, section } from "./setting";

const statusItem = (page: Page) => page.getByRole("contentinfo").getByRole("button", { name: /local model/i });
const downloads = (page: Page) => page.getByRole("list", { name: "Downloads" }).getByRole("listitem");

test("a download shows its size first, outlives the dialog and a reload, resumes, runs and is deleted", async ({
  page,
  hub,
  model,
  open,
}) => {
  const server = await open({ "a.txt": "a\n" });
  const { source = "" } = (await server.call("local.status", {})).suggestions[0] ?? {};
  const { length } = hub.publish(source.replace(/:.*/, ""));
  await button(page, "Set up a local model").click();
  const download = dialog(page).getByRole("button", { name: /^Download \d+ KiB/ });
  await expect(download).toBeVisible();
  await expect(dialog(page).getByRole("status")).toContainText(`${Math.round(length / 1024)} KiB`);
  expect(hub.downloads()).toEqual([]);
  await expectAccessible(page);

  hub.stall(".gguf", 100_000);
  await download.click();
  await expect(dialog(page).getByRole("progressbar", { name: /gguf/ })).toBeVisible();
  await expectAccessible(page);
  await button(dialog(page), "Continue in the background").click();
  await page.reload();
  await expect(statusItem(page)).toHaveText(/Downloading the local model: [1-9]\d%/);
  await statusItem(page).click();
  await button(dialog(page), "Cancel").click();
  await expect(statusItem(page)).toBeHidden();

  const stall = hub.stall(".gguf", 100_000);
  await button(page, "Resume a local model").click();
  await dialog(page)
    .getByRole("button", { name: /^Resume: / })
    .click();
  await stall.reached;
  expect(hub.downloads(".gguf").at(-1)?.range).toBe("bytes=100000-");
  await page.reload();
  await expect(statusItem(page)).toContainText("Downloading");
  stall.release();
  await expect(toasts(page)).toContainText("The local model is ready");
  await expect(page.getByText("No model is set up yet")).toBeHidden();
  await expectReply(page, model);
  await expect(statusItem(page)).toHaveText("Local model running");

  await openSettings(page);
  await expect(downloads(page)).toHaveText([/KiB/]);
  await expectAccessible(page);
  await button(page, "Stop the server").click();
  await expect(section(page, "Local model")).toContainText("The server is stopped");
  await downloads(page)
    .getByRole("button", { name: /^Delete/ })
    .click();
  await button(dialog(page), "Delete the download").click();
  await expect(downloads(page)).toHaveCount(0);
  await expect(section(page, "Providers")).toContainText("No model is set up yet");
});

test("a wrong name, a damaged download and a model that does not load each say so, and a folder works", async ({
  page,
  world,
  hub,
  open,
}) => {
  hub.publish("someone/Other-GGUF");
  const server = await open({ "models/mine.gguf": tinyModel() }, { workspace: null });
  await expect(button(page, "Set up a local model")).toBeVisible();
  await runCommand(page, "Run a Local Model…");
  await dialog(page)
    .getByRole("radio", { name: /^Another model/ })
    .check();
  const name = dialog(page).getByRole("textbox");
  const problem = dialog(page).getByRole("alert");
  const lookUp = (text: string) => name.fill(text).then(() => name.press("Enter"));
  await lookUp("someone/Missing-GGUF");
  await expect(problem).toContainText("someone/Missing-GGUF");
  await expectAccessible(page);

  hub.corrupt(".gguf");
  await lookUp("someone/Other-GGUF");
  await dialog(page)
    .getByRole("button", { name: /^Download \d/ })
    .click();
  await expect(problem).toContainText("published size and digest");

  const mend = hub.llama.failToLoad("error: not enough memory for the test");
  await lookUp(world.path("models"));
  await expect(dialog(page).getByRole("status")).toContainText("mine");
  await expect(problem).toBeHidden();
  const use = dialog(page).getByRole("button", { name: /^(Use this model|Download \d)/ });
  await use.click();
  await expect(problem).toContainText("not enough memory for the test");
  mend();
  await use.click();
  await expect(dialog(page)).toBeHidden();
  await expect(button(page, "Change the model")).toBeVisible();
  expect((await server.call("models.providers", {})).providers).toMatchObject([
    { gguf: world.path("models/mine.gguf"), is_default: true },
  ]);
});
