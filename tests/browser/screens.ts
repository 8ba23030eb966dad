import type { Page } from "@playwright/test";
import { expect } from "../support";

export const panel = (page: Page) => page.getByRole("region", { name: "Panel", exact: true });
export const panelTab = (page: Page, name: string) => panel(page).getByRole("tab", { name, exact: true });
export const keyboardOf = (page: Page) => page.getByRole("textbox", { name: /^Terminal / });
/** The terminal or the job's output that is in sight. */
export const screen = (page: Page) => panel(page).locator(".xterm-rows").filter({ visible: true });
export const row = (page: Page, text: string | RegExp) => screen(page).locator("> div").filter({ hasText: text });

export async function expectPrompt(page: Page): Promise<void> {
  await expect(keyboardOf(page)).toBeFocused();
  await expect(row(page, /\S/).last()).toHaveText(/^ready>\s*$/);
}

export async function enter(page: Page, command: string): Promise<void> {
  await page.keyboard.type(command);
  await page.keyboard.press("Enter");
}

/** xterm.js takes the pointer itself, so this goes by where the text is drawn. */
export async function pointAt(page: Page, line: string | RegExp, text: string): Promise<{ x: number; y: number }> {
  const point = await row(page, line)
    .last()
    .evaluate((element, wanted) => {
      let offset = element.textContent.indexOf(wanted) + 1;
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      let node = walker.nextNode() as Text;
      for (; offset >= node.length; node = walker.nextNode() as Text) offset -= node.length;
      const range = document.createRange();
      range.setStart(node, offset);
      range.setEnd(node, offset + 1);
      const { x, y, width, height } = range.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, text);
  await page.mouse.move(point.x, point.y, { steps: 3 });
  return point;
}

export async function followLink(page: Page, line: string | RegExp, text: string, target: string): Promise<void> {
  const { x, y } = await pointAt(page, line, text);
  await expect(panel(page).getByTitle(`Open ${target} (`)).toBeVisible();
  await page.keyboard.down("ControlOrMeta");
  await page.mouse.click(x, y);
  await page.keyboard.up("ControlOrMeta");
}
