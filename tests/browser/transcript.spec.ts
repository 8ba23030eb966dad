import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { call, create, expect, expectAccessible, fail, hold, type ScriptedModel, say, test } from "../support";
import { callLine, chat, chooseForSession, conversation, expectEnd, send } from "./chatting";
import { button, composer, dialog, numbered, runCommand } from "./reviewing";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

const meter = (page: Page) => chat(page).getByRole("button", { name: "of the context window" });
const lastSent = (model: ScriptedModel) => JSON.stringify(model.requests.at(-1)?.body.messages);
const overloaded = { error: { status: 503, message: "Overloaded", headers: { "retry-after": "60" } } };

test("reasoning shows as it comes, and a retry counts down until it is cancelled", async ({ page, model, open }) => {
  const thinking = hold({ reasoning: "The cache may be stale.", ...create("a.txt", "a\n") });
  model.script(thinking, overloaded, say("Recovered."));
  await open();
  await send(page, "Go");
  await expect(button(page, "Thinking…")).toHaveAttribute("aria-expanded", "false");
  await expect(conversation(page)).toContainText("The cache may be stale.");
  thinking.release();

  const countdown = conversation(page).getByText(/Asking the model again in .* · retry 1/);
  await expect(countdown).toContainText("Overloaded");
  await expect(countdown).not.toHaveText(await countdown.innerText(), { useInnerText: true });
  await expect(conversation(page)).not.toContainText("The cache may be stale.");
  await expectAccessible(page);
  await button(page, "Cancel the retry").click();
  await expectEnd(page, "Stopped");
  expect(model.requests).toHaveLength(2);

  await button(page, "Continue").click();
  await expectEnd(page, "Recovered.");
  await expect(conversation(page)).toContainText("Asked to continue");
  await expect(composer(page)).toBeFocused();
});

test("a spinner turns while a round runs, with no animation that keys would wait for", async ({
  page,
  model,
  open,
}) => {
  model.script(hold(say("Done.")));
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await open();
  await send(page, "Go");
  const spinner = conversation(page).locator(".lucide-loader-circle");
  const turn = () => spinner.evaluate((element) => getComputedStyle(element).transform);
  await expect.poll(turn).not.toBe(await turn());
  await expect.poll(() => page.evaluate(() => document.getAnimations().length)).toBe(0);

  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect(spinner).toHaveCSS("transform", "none");
});

test("usage adds up, the window can be set, and compacting leaves a summary", async ({ page, world, model, open }) => {
  const summary = hold(say("The user wants **two** things."));
  model.script(
    { text: "One.", usage: { input: 10_000, output: 500, cost: 0.02 } },
    { text: "Two.", usage: { input: 12_000, output: 800, cached: 9000, cost: 0.01 } },
    summary,
  );
  await open();
  await send(page, "First");
  await expectEnd(page, "10k in · 500 out · $0.02");
  await send(page, "Second");
  await expectEnd(page, "12k in · 75% cached · 800 out · $0.01");
  await expect(meter(page)).toHaveText("10%");

  await runCommand(page, "Chat: Show Context and Usage");
  await expect(dialog(page)).toContainText("13k of 128k tokens");
  await expect(dialog(page).getByRole("row", { name: "Tokens in" }).getByRole("cell")).toHaveText(["12,000", "22,000"]);
  await expect(dialog(page).getByRole("row", { name: "Cost" }).getByRole("cell")).toHaveText(["$0.01", "$0.03"]);
  const window = dialog(page).getByRole("textbox", { name: "Context window" });
  await window.fill("plenty");
  await window.press("Enter");
  await expect(dialog(page).getByRole("alert")).toContainText("number of tokens");
  await expectAccessible(page);
  await window.fill("32k");
  await window.press("Enter");
  await expect(meter(page)).toHaveText("40%");
  expect(readFileSync(join(world.belayHome, "config.toml"), "utf8")).toContain("context_window = 32000");

  await button(dialog(page), "Compact now").click();
  await expect(conversation(page)).toContainText("Summarising the conversation…");
  summary.release();
  await conversation(page)
    .getByRole("button", { name: /^Compacted from .* tokens$/ })
    .click();
  await expect(conversation(page).locator("strong")).toHaveText("two");
  await expectEnd(page, "One.");
  await page.reload();
  await meter(page).click();
  await expect(dialog(page)).toContainText("of 32k tokens");
  await expect(window).toBeHidden();
});

test("each limit says what it is, and a model without tools leads to another", async ({ page, world, model, open }) => {
  world.configure({ "config.toml": "[agent]\nmax_tool_rounds = 6\nspending_limit = 1.0\n" });
  const missing = call("read_file", { path: "missing" });
  model.script(
    ...Array.from({ length: 5 }, () => missing),
    { ...create("dear.txt", "a\n"), usage: { input: 9000, output: 20, cost: 1.5 } },
    ...Array.from({ length: 6 }, (_, index) => create(`${index}.txt`, "a\n")),
    fail(400, "scripted-model does not support tools"),
  );
  await open();
  await send(page, "Go");
  await expectEnd(page, "the same call kept failing");
  await button(page, "Continue").click();
  await expectEnd(page, "Paused at the spending limit");
  await expectAccessible(page);
  await runCommand(page, "Chat: Continue");
  await expectEnd(page, "limit of tool calls");
  await button(page, "Continue").click();
  await button(conversation(page).getByRole("alert"), "Choose another model").click();
  await expect(page.getByRole("tab", { name: "Settings" })).toBeVisible();
});

test("a queued message can be withdrawn, or lands at the next step", async ({ page, model, open }) => {
  const step = hold({ text: "Writing it.", ...create("a.txt", "a\n") });
  model.script(step, say("Noted."));
  await open();
  await send(page, "Go");
  await expect(conversation(page)).toContainText("Writing it.");
  const queued = conversation(page).getByRole("group", { name: "Queued message" });
  await send(page, "Use tabs");
  await expect(queued).toContainText("Use tabs");
  await expectAccessible(page);
  await button(queued, "Withdraw").click();
  await expect(composer(page)).toHaveValue("Use tabs");
  await expect(queued).toBeHidden();

  await send(page, "Use spaces");
  await expect(queued).toContainText("Use spaces");
  step.release();
  await expectEnd(page, "Noted.");
  await expect(conversation(page)).toHaveText(/Created.*Use spaces.*Noted\./);
  await expect(queued).toBeHidden();
  expect(lastSent(model)).toContain("Use spaces");
  expect(lastSent(model)).not.toContain("Use tabs");
});

test("a prompt shows what went with it, is edited and resent, and forks", async ({ page, world, model, open }) => {
  world.configure({ "skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets.\n---\nBow deeply.\n" });
  model.script(say("Greeted."), create("wrong.txt", "a\n"), say("Did the wrong thing."), say("Did the right thing."));
  const server = await open({ "notes.md": "The notes\n" });
  await send(page, "/greet everyone");
  await expectEnd(page, "Greeted.");
  await button(page, "Show what the model was sent").click();
  await expect(conversation(page)).toContainText("Bow deeply.");

  const { workspace } = world;
  const session = (await server.call("sessions.list", { workspace }))[0]?.id;
  const attachments = [{ kind: "upload" as const, name: "shot.png", data: PIXEL }];
  await server.call("rounds.start", { workspace, session, prompt: "Misread @notes.md", attachments });
  await expectEnd(page, "Did the wrong thing.");
  await button(page, "shot.png").click();
  await expect(dialog(page).getByRole("img", { name: "shot.png" })).toHaveJSProperty("naturalWidth", 1);
  await page.keyboard.press("Escape");

  const field = page.getByRole("textbox", { name: "Text to resend" });
  await button(page, "Edit and resend round 2").click();
  await expect(field).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(field).toBeHidden();
  await runCommand(page, "Chat: Edit and Resend the Last Prompt");
  await expect(field).toBeFocused();
  await field.fill("Read @notes.md");
  await field.press("Enter");
  await button(dialog(page), "Resend and revert files").click();
  await expectEnd(page, "Did the right thing.");
  expect(world.read("wrong.txt")).toBeNull();
  expect(lastSent(model)).not.toContain("Misread");
  const chips = conversation(page).getByRole("list", { name: "Attachments" });
  await expect(chips.getByRole("listitem")).toHaveCount(2);

  await button(page, "Fork before round 3").click();
  await expect(composer(page)).toHaveValue("Read @notes.md");
  await expect(conversation(page)).toContainText("Greeted.");
  await expect(conversation(page)).not.toContainText("Did the right thing.");
  await conversation(page).getByRole("button", { name: "Forked from" }).click();
  await expect(composer(page)).toHaveValue("");
  await chooseForSession(page, "Fork this session");
  await expect(conversation(page)).toHaveText(/Did the right thing\..*Forked from/);
  await button(chips, "notes.md").click();
  await expect(page.locator(".cm-content")).toContainText("The notes");
});

test("a place in a reply opens the editor there, while its file exists", async ({ page, world, model, open }) => {
  model.script(
    say("See src/a.txt:30, `a.txt:12`, [this](src/a.txt#L7) and `b.txt`. Not gone.txt:3, [that](gone.txt) or 10:30."),
  );
  await open({ "src/a.txt": numbered(60), "b.txt": "b\n" });
  await send(page, "Where?");
  const links = conversation(page).getByTitle(/^Open /);
  await expect(links).toHaveText(["src/a.txt:30", "a.txt:12", "this", "b.txt"]);
  for (const [index, line] of [30, 12, 7].entries()) {
    await links.nth(index).click();
    await expect(page.locator(".cm-activeLine")).toHaveText(`line ${line}`);
  }
  await expectAccessible(page);
  rmSync(world.path("b.txt"));
  world.write({ "gone.txt": "back\n" });
  await expect(links).toHaveText(["src/a.txt:30", "a.txt:12", "this", "gone.txt:3", "that"]);
});

test("the checklist stays in sight, and questions are answered by keyboard", async ({ page, model, open }) => {
  const steps = ["Ask what is wanted", "Build it"];
  const list = (...statuses: string[]) =>
    call("manage_todo", { todos: steps.map((content, index) => ({ content, status: statuses[index] })) });
  const questions = [
    { question: "Which database?", options: ["SQLite", "Postgres"] },
    { question: "Which systems?", options: ["Linux", "macOS", "Windows"], multiple: true },
  ];
  model.script(
    list("in_progress", "pending"),
    call("ask_user_questions", { questions }),
    list("completed", "in_progress"),
    call("ask_user_questions", { questions: [{ question: "Which colour?", options: ["Red", "Blue"] }] }),
    list("completed", "completed"),
    say("Built."),
  );
  await open();
  await send(page, "Build an app");
  const pinned = page.getByRole("region", { name: "Checklist" });
  await expect(pinned).toHaveText("Ask what is wanted 0 of 2 done");
  await expect(callLine(page, "Updated the checklist").getByRole("listitem")).toHaveText(steps);
  await expect(page.getByRole("group", { name: "Which database?" })).toBeVisible();
  await expect(composer(page)).toBeFocused();
  await pinned.getByRole("button").click();
  await expectAccessible(page);
  await pinned.getByRole("button").click();

  for (const key of ["ControlOrMeta+Enter", "2", "Enter", "1", "3", "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type("BSD 4");
  await page.keyboard.press("Enter");
  await expect(callLine(page, "Asked you 2 questions").locator("dd")).toHaveText(["Postgres", "Linux, Windows, BSD 4"]);
  await expect(pinned).toHaveText("Build it 1 of 2 done");
  expect(lastSent(model)).toContain("BSD 4");
  await expect(composer(page)).toBeFocused();

  await button(page, "Skip").click();
  await expectEnd(page, "Built.");
  await expect(conversation(page)).toContainText("not answered");
  await expect(pinned).toBeHidden();
});
