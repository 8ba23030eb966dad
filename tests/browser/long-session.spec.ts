import type { Locator, Page } from "@playwright/test";
import {
  askFirst,
  create,
  expect,
  expectAccessible,
  hold,
  read,
  type Step,
  say,
  shell,
  test,
  together,
  type World,
} from "../support";
import { interceptAnswers } from "../support/delays";
import { callLine, chat, conversation, expectEnd, send } from "./chatting";
import { button, card, numbered, runCommand } from "./reviewing";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

const reads = (count: number): Step => together(...Array.from({ length: count }, () => read("a.txt")));
const step = (page: Page, name: string) => page.getByRole("listbox", { name: "Steps" }).getByRole("option", { name });

/** One session in which each list of steps is a round, whose prompt is "Prompt N". */
async function runRounds(world: World, rounds: Step[][]): Promise<string> {
  world.environment.BELAY_CONTEXT_WINDOW = "10000000";
  let session: string | undefined;
  for (const [index, steps] of rounds.entries()) {
    ({ session } = await world.round(steps, { prompt: `Prompt ${index + 1}`, session }));
  }
  return session ?? "";
}

async function showSession(page: Page): Promise<void> {
  await button(page, "Sessions").click();
  await page.getByRole("option", { name: "Prompt 1" }).click();
  await expectEnd(page, "Done.");
}

/** Each earlier page that loads moves the top further away. */
async function scrollToFirstPrompt(page: Page): Promise<void> {
  await expect(async () => {
    await conversation(page).evaluate((element) => element.scrollTo(0, 0));
    await expect(conversation(page).getByText("Prompt 1")).toBeInViewport({ timeout: 1000 });
  }).toPass();
}

/** Notes what the page receives. Call it before the page loads. */
function overhear(page: Page): string[] {
  const frames: string[] = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(String(payload))));
  return frames;
}

/** Where it is once the list has stopped measuring. */
function restingTop(row: Locator): Promise<number> {
  return row.evaluate(async (element) => {
    let [top, still] = [Number.NaN, 0];
    while (still < 10) {
      await new Promise(requestAnimationFrame);
      const now = element.getBoundingClientRect().top;
      [top, still] = [now, now === top ? still + 1 : 0];
    }
    return top;
  });
}

test("a session of 10,000 events opens at its end, and is joined again mid-round", async ({
  page,
  world,
  model,
  open,
}) => {
  world.write({ "a.txt": "a\n" });
  const session = await runRounds(world, [...Array.from({ length: 5 }, () => [reads(980)]), [reads(100)]]);
  const frames = overhear(page);
  const server = await open();
  await showSession(page);
  const reply = hold(say("Half of a"), " reply");
  model.script(reply);
  await send(page, "One more");
  await expect(conversation(page)).toContainText("Half of a");

  frames.length = 0;
  await page.reload();
  await expect(conversation(page).getByText("Half of a")).toBeInViewport();
  expect(frames.join("")).not.toContain("Prompt 4");
  expect(await conversation(page).locator("[data-row]").count()).toBeLessThan(80);
  await button(chat(page), "Stop").click();
  await expectEnd(page, "Stopped");
  const { events } = await server.call("sessions.events", { session });
  expect(events.length).toBeGreaterThan(10_000);
  expect(events.at(-1)).toMatchObject({ type: "round_end", stop: "cancelled" });
});

test("200 KB of streamed Markdown comes in batches, and leaves nothing running", async ({ page, model, open }) => {
  const part = (number: number) => `## Part ${number}\n\n${"Some **bold** words. ".repeat(18)}\n\n- one\n- \`two\`\n\n`;
  const text = `${Array.from({ length: 500 }, (_, number) => part(number)).join("")}The very end.`;
  const chunk = (choice: object) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`;
  const pieces = (text.match(/.{1,20}/gs) ?? []).map((content) => chunk({ delta: { content } }));
  model.script({ rewrite: () => [...pieces, chunk({ delta: {}, finish_reason: "stop" }), "data: [DONE]\n\n"] });
  const frames = overhear(page);
  await open();
  await send(page, "Write at length");
  await expect(conversation(page).getByText("The very end.")).toBeInViewport();
  await expect(button(chat(page), "Stop")).toBeHidden();
  expect(frames.length).toBeLessThan(pieces.length / 10);
  const running = () => document.getAnimations().filter(({ playState }) => playState === "running").length;
  await expect.poll(() => page.evaluate(running)).toBe(0);
});

test("earlier rounds and large results load on demand, and move nothing", async ({ page, world, open }) => {
  world.write({ "a.txt": "a\n", "large.txt": numbered(1500, { 700: "the very middle" }) });
  world.write({ "large.png": Buffer.concat([Buffer.from(PIXEL, "base64"), Buffer.alloc(8000)]) });
  const last = [reads(210), read("large.txt"), read("large.png")];
  await runRounds(world, [[create("first.txt", "one\n"), reads(210)], [reads(210)], last]);
  const holdAnswers = await interceptAnswers(page);
  await open();
  await showSession(page);

  await expect(conversation(page).getByRole("img", { name: "large.png" })).toHaveJSProperty("naturalWidth", 1);

  const releaseResult = holdAnswers("sessions.event");
  await button(conversation(page), "Read large.txt").click();
  await expect(callLine(page, "Read large.txt")).toContainText("Loading the result…");
  releaseResult();
  await conversation(page)
    .getByRole("button", { name: /^Show all/ })
    .click();
  await expect(callLine(page, "Read large.txt")).toContainText("the very middle");

  const releasePage = holdAnswers("sessions.events");
  const prompt = conversation(page).getByText("Prompt 3");
  await expect(async () => {
    await conversation(page).evaluate((element) => element.scrollTo(0, 0));
    await expect(conversation(page).getByText("Loading earlier rounds…")).toBeInViewport({ timeout: 1000 });
  }).toPass();
  const before = await restingTop(prompt);
  releasePage();
  await expect(conversation(page).getByText("Loading earlier rounds…")).not.toBeInViewport();
  expect(Math.abs((await restingTop(prompt)) - before)).toBeLessThan(2);
  await scrollToFirstPrompt(page);
  await expect(conversation(page).getByText("Loading earlier rounds…")).toBeHidden();

  await send(page, "!head -n 1500 large.txt");
  await expect(conversation(page)).toContainText("line 1500");
  await expect(callLine(page, "!head -n 1500 large.txt").getByRole("img", { name: "Succeeded" })).toBeVisible();
  await page.reload();
  await expect(button(conversation(page), "Show all 1,500 lines")).toBeVisible();

  // A line's writer is sought in a round that is not loaded.
  await page.keyboard.press("ControlOrMeta+P");
  await page.keyboard.type("first.txt\n");
  await expect(page.getByRole("tab", { name: "first.txt" })).toBeVisible();
  await runCommand(page, "Show Timeline");
  await page
    .getByRole("region", { name: /^Timeline/ })
    .getByRole("option", { name: "Prompt 1" })
    .click({ button: "right" });
  await page.getByRole("menuitem", { name: "Show the Call" }).click();
  await expect(button(conversation(page), "Created first.txt")).toBeFocused();
  await expect(callLine(page, "Created first.txt")).toBeInViewport();
});

test("a chat at its end lets go of its earlier rounds, and one that is being read does not", async ({
  page,
  world,
  model,
  open,
}) => {
  world.write({ "a.txt": "a\n" });
  await runRounds(world, [[reads(60)]]);
  const server = await open();
  await showSession(page);
  const earlier = conversation(page).getByText("Loading earlier rounds…");
  const { workspace } = world;
  const session = (await server.call("sessions.list", { workspace }))[0]?.id;
  async function round(prompt: string, ...steps: Step[]): Promise<void> {
    model.script(...steps, say(`${prompt} is over.`));
    await server.call("rounds.start", { workspace, session, prompt });
    await expect.poll(async () => (await server.call("sessions.list", { workspace }))[0]?.running).toBe(false);
  }
  await round("Second", reads(210));
  await expectEnd(page, "Second is over.");

  await scrollToFirstPrompt(page);
  await round("Third");
  await expect(conversation(page).getByText("Prompt 1")).toBeInViewport();
  await button(chat(page), "Jump to latest").click();
  await expectEnd(page, "Third is over.");
  await expect(earlier).toHaveCount(0);

  await conversation(page).getByText("Third is over.").selectText();
  await round("While a line is selected");
  await button(chat(page), "Jump to latest").click();
  await expectEnd(page, "While a line is selected is over.");
  await expect(earlier).toHaveCount(0);

  await round("Fourth");
  await expect(earlier).toHaveCount(1);
  await expectEnd(page, "Fourth is over.");
  await round("Fifth", reads(30));
  await expectEnd(page, "Fifth is over.");
  await scrollToFirstPrompt(page);
});

test("a replay shows the chat as it was, with nothing to press but the way back", async ({
  page,
  world,
  model,
  open,
}) => {
  world.write({ "a.txt": "a\n" });
  await runRounds(world, [[create("first.txt", "one\n"), shell("echo second")], [reads(210)]]);
  askFirst(world);
  await open();
  await showSession(page);
  model.script(shell("echo made > made.txt"), say("Made."));
  await send(page, "Make a file");
  await expect(button(page, "Allow once")).toBeVisible();

  await runCommand(page, "Open Trajectory");
  const steps = page.getByRole("listbox", { name: "Steps" });
  await expect(step(page, "made.txt")).toBeVisible();
  await steps.press("Home");
  await step(page, "first.txt").click();
  const banner = chat(page).getByRole("status").filter({ hasText: "Replaying" });
  await expect(banner).toContainText("Replaying step 2 of");
  await expect(banner).toContainText("The agent needs you now.");
  await expect(callLine(page, "Created first.txt")).toBeInViewport();
  await expect(conversation(page)).not.toContainText("echo second");
  await expect(conversation(page).getByRole("button", { name: /Restore|Fork|resend/ })).toHaveCount(0);
  await expectAccessible(page);

  await step(page, "Prompt 2").click();
  await expect(conversation(page).getByText("Prompt 2")).toBeInViewport();
  await expect(callLine(page, "Ran echo second")).toBeVisible();
  await expect(card(page)).toBeHidden();

  await button(banner, "Back to now").click();
  await expect(banner).toBeHidden();
  await expect(button(page, "Allow once")).toBeInViewport();
  await button(page, "Allow once").click();
  await expectEnd(page, "Made.");
  expect(world.read("made.txt")).toBe("made\n");
});
