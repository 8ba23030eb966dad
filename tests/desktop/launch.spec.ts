import { join } from "node:path";
import { expect } from "../support";
import { CONTROL, test } from "./window";

const files = '//*[@role="tree"][@aria-label="Files"]';

test("the window has its last size, and a second launch opens its folder there", async ({ world, window }) => {
  const place = { width: 1100, height: 700, x: 40, y: 30, prev_x: 40, prev_y: 30 };
  const states = { maximized: false, visible: true, decorated: true, fullscreen: false };
  world.configure({
    "window-place-1.json": JSON.stringify({ main: { ...place, ...states } }),
    "config.toml": '[keys]\n"settings.keys" = "ctrl+e"\n',
  });
  world.write({ "first.txt": "1\n", [join(world.folder, "other", "second.txt")]: "2\n" });
  await window.open();
  await window.shows(files, "first.txt");
  await expect.poll(() => window.size()).toEqual([1100, 700]);

  expect(await window.launchAgain("other")).toBe(0);
  await window.shows(files, "second.txt");
  expect(await window.launchAgain("missing")).toBe(0);
  await window.shows('//*[@aria-label="Notifications"]', "missing");
  expect(await window.launchAgain()).toBe(0);

  await window.reload();
  await window.shows(files, "second.txt");
  await window.press("e", CONTROL);
  await window.shows('//li[@aria-label="Zoom In"]', "Ctrl");
});
