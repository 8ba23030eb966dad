import { delimiter, join } from "node:path";
import { ofType } from "../cli/calling";
import { Watched } from "../cli/conversations";
import { call, expect, hold, say, test } from "../support";
import { root } from "../support/paths";

test("opencode asks, edits, is undone, is denied, is resumed and is stopped", async ({ world, model }) => {
  const provider = { npm: "@ai-sdk/openai-compatible", options: { baseURL: model.url }, models: { [model.name]: {} } };
  const settings = {
    model: `mine/${model.name}`,
    provider: { mine: provider },
    permission: { edit: "ask", bash: "ask" },
  };
  world.environment.OPENCODE_CONFIG_CONTENT = JSON.stringify(settings);
  for (const feature of ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]) {
    world.environment[`OPENCODE_DISABLE_${feature}`] = "1";
  }
  const programs = join(root, `tests/opencode/node_modules/opencode-linux-${process.arch}/bin`);
  world.environment.PATH = [programs, world.environment.PATH].join(delimiter);
  world.forgetModel();
  const before = { "a.txt": "one\n", ".env": "PORT=1\n", "made.txt": null };
  const files = () => Object.fromEntries(Object.keys(before).map((path) => [path, world.read(path)]));
  world.write({ "a.txt": before["a.txt"], ".env": before[".env"], ".gitignore": ".env\n" });
  world.commit();
  // It asks for a title beside the round.
  model.respond(({ body }) => (body.tools?.length ? undefined : say("A title")));
  const command = "rm .env; echo made | tee made.txt";
  model.script(
    call("edit", { filePath: world.path("a.txt"), oldString: "one", newString: "two" }),
    call("bash", { command, description: "Tidy up" }),
    say("All tidy."),
  );

  const server = await world.serve();
  const round = await Watched.start(world, server, "Remember the walrus", { agent: "opencode" });
  const { session } = round;
  for (const index of [0, 1]) {
    const { call } = await round.next("approval_asked", index);
    expect(world.read("made.txt")).toBeNull();
    await server.call("rounds.answer", { session, call, allow: true });
  }
  const end = await round.ended();
  const events = await round.events();
  expect([end.stop, end.files.map(({ path }) => path).sort()]).toEqual(["done", [".env", "a.txt", "made.txt"]]);
  expect(ofType(events, "call_end")).toMatchObject([
    { tool: "external_edit", outcome: "done" },
    { tool: "external_execute", outcome: "done", result: expect.stringMatching(/^made\s*$/) },
  ]);
  const replies = ofType(events, "reply");
  expect(JSON.parse(replies.flatMap(({ calls }) => calls)[1]?.arguments ?? "")).toMatchObject({ command });
  expect(replies.at(-1)?.text).toBe("All tidy.");

  await server.call("review.undo", { session });
  expect(files()).toEqual(before);
  await server.call("review.redo", { session });
  expect(files()).toEqual({ "a.txt": "two\n", ".env": null, "made.txt": "made\n" });

  model.script(call("bash", { command: "rm a.txt", description: "Remove it" }), say("It stays."));
  await Watched.start(world, server, "Tidy more", { session });
  const denied = await round.next("approval_asked", 2);
  await server.call("rounds.answer", { session, call: denied.call, allow: false, note: "Leave that file" });
  expect(await round.ended()).toMatchObject({ stop: "done", files: [] });
  expect((await round.next("call_end", 2)).outcome).toBe("denied");
  expect(model.requests.at(-1)?.raw).toContain("Leave that file");
  await server.stop();

  const thinking = hold(say("Let me see"));
  model.script(thinking);
  const again = await Watched.start(world, await world.serve(), "Which animal?", { session });
  await thinking.reached;
  const { messages = [] } = model.requests.findLast(({ body }) => body.tools?.length)?.body ?? {};
  expect(
    messages.filter(({ role }) => role === "tool"),
    "its own conversation, not a retelling",
  ).toHaveLength(3);
  await again.server.call("rounds.stop", { session });
  expect((await again.ended()).stop).toBe("cancelled");
});
