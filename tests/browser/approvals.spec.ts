import { askFirst, call, edit, expect, expectAccessible, say, shell, test } from "../support";
import { callLine, conversation, expectEnd, send } from "./chatting";
import { button, composer } from "./reviewing";

test("a question marks the part that caused it, and Always stores its rule", async ({ page, world, model, open }) => {
  const command = "echo ran >> log.txt && git push origin main";
  world.commit();
  model.script(shell("echo free > free.txt"), shell(command), shell(command), shell(command), say("Over."));
  const server = await open();
  await send(page, "Push it");

  const question = callLine(page, `Run ${command}`).first();
  await expect(question.locator("mark")).toHaveText("git push origin main");
  await expect(question).toContainText(/It .*push/);
  await expect(button(question, "Always allow")).toHaveAccessibleDescription(/git push/);
  expect([world.read("free.txt"), world.read("log.txt")]).toEqual(["free\n", null]);
  await expectAccessible(page);

  await button(question, "Allow once").click();
  await expect(callLine(page, `Ran ${command}`)).toHaveCount(1);
  await expect(button(page, "Always allow")).toBeVisible();
  expect((await server.call("settings.get", {})).rules).toEqual([]);

  await page.keyboard.press("ControlOrMeta+Alt+Enter");
  await expectEnd(page, "Over.");
  expect(world.read("log.txt")).toBe("ran\n".repeat(3));
  expect((await server.call("settings.get", {})).rules).toMatchObject([{ command: "git push", permission: "allow" }]);
});

test("what always asks has no Always, and is denied by keyboard", async ({ page, world, model, open }) => {
  model.script(call("run_shell", { command: "touch made", unsandboxed: true }), say("Understood."));
  await open();
  await send(page, "Go");
  const question = callLine(page, "Run touch made");
  await expect(button(question, "Allow once")).toBeVisible();
  await expect(question).toContainText("outside the sandbox");
  await expect(button(question, "Always allow")).toBeHidden();
  await page.keyboard.press("ControlOrMeta+Alt+Enter");
  await page.keyboard.press("ControlOrMeta+Shift+Enter");
  await expectEnd(page, "Understood.");
  await expect(question).toContainText("denied");
  expect(world.read("made")).toBeNull();
});

test("an edit is shown before it is made", async ({ page, world, model, open }) => {
  model.script(edit("a.txt", "old", "new"), say("Over."));
  askFirst(world);
  await open({ "a.txt": "old\n" });
  await send(page, "Go");
  const question = callLine(page, "Edit a.txt");
  await expect(question.locator("pre").last()).toContainText("-old+new");
  expect(world.read("a.txt")).toBe("old\n");
  await expectAccessible(page);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expectEnd(page, "Over.");
  expect(world.read("a.txt")).toBe("new\n");
});

test("secret values reach the file and nothing else", async ({ page, world, model, open }) => {
  model.script(call("write_env_file", { path: ".env", keys: ["API_KEY", "DATABASE_URL"] }), say("Over."));
  const server = await open();
  await send(page, "Set the keys");
  const [first, second] = [
    page.getByLabel("API_KEY", { exact: true }),
    page.getByLabel("DATABASE_URL", { exact: true }),
  ];
  await expect(first).toHaveAttribute("type", "password");
  await expectAccessible(page);

  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(first).toBeFocused();
  await page.keyboard.type("sesame-one");
  await page.keyboard.press("Enter");
  await expect(second).toBeFocused();
  await page.keyboard.type("sesame-two");
  expect(await page.content()).not.toContain("sesame");
  await page.keyboard.press("Enter");
  await expectEnd(page, "Over.");
  await expect(composer(page)).toBeFocused();
  expect(world.read(".env")).toMatch(/API_KEY=.?sesame-one.?\nDATABASE_URL=.?sesame-two/);

  await button(conversation(page), "Set API_KEY, DATABASE_URL").click();
  const workspace = { workspace: world.workspace };
  const [session] = await server.call("sessions.list", workspace);
  const kept = [
    await page.content(),
    await server.call("workspace.state", workspace),
    await server.call("sessions.events", { session: session?.id ?? "" }),
    model.requests,
  ];
  expect(JSON.stringify(kept)).not.toContain("sesame");
});
