import { expect, test } from "../support";
import { defineMcp, HttpStandIn, realOverHttp, realOverStdio, StdioStandIn, standIns } from "../support/mcp";
import { expectResults, lastRequest, markedId, play, toolNames } from "./calling";
import { configure, installProgram, runCalls, ServedRound } from "./commands";
import { ALLOW, listed, ownNames, search, settled, use } from "./mcp-client";
import { json } from "./running";

const readOnly = { readOnlyHint: true };

for (const transport of ["stdio", "HTTP"] as const) {
  test(`over ${transport}, the reference server's tools are found, loaded and called`, async ({ world, model }) => {
    const http = transport === "HTTP" ? await realOverHttp(world, "reference") : undefined;
    defineMcp(world, "real", http?.settings ?? realOverStdio("reference"));
    const round = await ServedRound.start(world, undefined, { approvals: "allow" });
    expect(await round.do(search("sum of two numbers"))).toContain("mcp__real__get-sum");
    expect(toolNames(model.requests[0]?.body).join()).not.toContain("mcp__");
    const sum = lastRequest(world).tools?.find((tool) => tool.function.name === "mcp__real__get-sum");
    expect(sum?.function.parameters).toMatchObject({ properties: { a: { type: "number" } }, required: ["a", "b"] });

    expect(await round.do(use("real__get-sum", { a: 2, b: 40 }))).toContain("42");
    expect(await round.do(use("real__echo", { message: "añ 世界\n🙂" }))).toContain("Echo: añ 世界\n🙂");
    expect(await round.do(use("real__get-structured-content", { location: "Chicago" }))).toContain("temperature");
    expect(await round.do(use("real__get-resource-links", { count: 1 }))).toContain("demo://resource/");
    expect(await round.do(use("real__get-resource-reference"))).toContain("plaintext resource");
    const slow = use("real__trigger-long-running-operation", { duration: 0.2, steps: 2 });
    expect(await round.do(slow)).toContain("completed");
    expect(await round.do(use("real__get-sum", { a: "two" }))).toMatch(/number|required|missing/i);

    const long = await round.do(use("real__echo", { message: `${"é".repeat(30_000)} the end` }));
    expect([long.length > 15_000, long.length < 20_500]).toEqual([true, true]);
    markedId(long);

    expect(await round.do(use("real__get-tiny-image"))).not.toContain("iVBOR");
    expect(model.requests.at(-1)?.raw).toContain("data:image/png;base64,iVBOR");
    expect((await round.events()).findLast(({ type }) => type === "call_end")).toHaveProperty("detail.image");

    await http?.restart();
    expect(await round.do(use("real__echo", { message: "again" }))).toContain("Echo: again");
    const { real } = await settled(world, round.server);
    expect(real).toMatchObject({ state: "ready", revision: "2025-11-25", error: null });
    expect(real?.tools).toContainEqual(expect.objectContaining({ own_name: "echo", read_only: true }));
  });

  test(`over ${transport}, a server that speaks only the stateless revision works`, async ({ world }) => {
    const http = transport === "HTTP" ? await realOverHttp(world, "stateless") : undefined;
    defineMcp(world, "new", http?.settings ?? realOverStdio("stateless"));
    const round = await ServedRound.start(world, undefined, { approvals: "allow" });
    expect(await round.do(use("new__greet", { name: "Zoë" }))).toBe("Hello, Zoë.");
    expect((await settled(world, round.server)).new).toMatchObject({ state: "ready", revision: "2026-07-28" });
    await round.do(use("new__grow"));
    await expect.poll(async () => ownNames((await settled(world, round.server)).new)).toContain("late");
    expect(await round.do(use("new__late"))).toBe("Late.");
    await http?.restart();
    expect(await round.do(use("new__greet", { name: "Ann" }))).toBe("Hello, Ann.");
  });

  test(`over ${transport}, a server's requests are answered and its new tools are found`, async ({ world }) => {
    const standIn = await standIns[transport].start(world, { tools: [{ name: "first" }] });
    defineMcp(world, "toy", standIn.settings);
    const server = await world.serve();
    await server.call("workspace.open", { workspace: world.workspace });
    await expect.poll(() => standIn.got("tools/list"), "opening is enough").toHaveLength(1);
    if (standIn instanceof HttpStandIn) await expect.poll(() => standIn.streams.size).toBe(1);

    standIn.announce({ id: "ping", method: "ping" });
    standIn.announce({ id: "odd", method: "no/such/method" });
    await expect.poll(() => standIn.received).toContainEqual(expect.objectContaining({ id: "ping", result: {} }));
    await expect.poll(() => standIn.received.find(({ id }) => id === "odd")?.error?.code).toBe(-32601);

    standIn.script.tools = [{ name: "second" }];
    standIn.announce({ method: "notifications/tools/list_changed" });
    await expect.poll(async () => ownNames((await settled(world, server)).toy)).toEqual(["second"]);
  });
}

test("a structured result is said once, and a misspelt tool points to the search", async ({ world }) => {
  const giving = (name: string, text: string, structuredContent: object) => ({
    name,
    run: () => ({ content: [{ type: "text", text }], structuredContent }),
  });
  const tools = [
    giving("adds", "Found one.", { id: 7 }),
    giving("repeats", '{ "id": 7 }', { id: 7 }),
    giving("wraps", "Seven", { result: "Seven" }),
  ];
  defineMcp(world, "toy", (await HttpStandIn.start(world, { tools })).settings);
  await expectResults(
    world,
    [
      [use("toy__adds"), 'Found one.\n{"id":7}'],
      [use("toy__repeats"), '{ "id": 7 }'],
      [use("toy__wraps"), "Seven"],
      [use("toy__Adds"), /no tool named.*tool_search finds/s],
    ],
    ALLOW,
  );
});

test("a server's instructions come once, with the first of its tools that a search loads", async ({ world }) => {
  const initialize = () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "stand-in", version: "1.0.0" },
    instructions: `Dates are in UTC. ${"And so on. ".repeat(1000)}`,
  });
  const tools = [{ name: "apples" }, { name: "pears" }];
  defineMcp(world, "toy", (await HttpStandIn.start(world, { tools, requests: { initialize } })).settings);
  const { texts } = await expectResults(world, [
    [search("zebras"), /^(?!.*UTC)/s],
    [search("apples"), /mcp__toy__apples.*Dates are in UTC/s],
    [search("pears"), /^(?!.*UTC).*mcp__toy__pears/s],
  ]);
  expect(texts[1]?.length).toBeLessThan(2500);
});

test("a program starts in its cwd, from either file, and fails alone if that is no folder", async ({ world }) => {
  const [mine, theirs] = [await StdioStandIn.start(world), await StdioStandIn.start(world)];
  defineMcp(world, "mine", { ...mine.settings, cwd: "api" });
  defineMcp(world, "lost", { ...mine.settings, cwd: "missing" });
  const mcpServers = { theirs: { ...theirs.settings, cwd: `\${workspaceFolder}/web` } };
  world.write({ "api/a": "", "web/a": "", ".mcp.json": JSON.stringify({ mcpServers }) });
  expect((await listed(world, "--trust")).lost?.error?.message).toMatch(/cwd.*missing.*no folder/);
  expect([...mine.processes, ...theirs.processes].map(({ folder }) => folder)).toEqual([
    world.path("api"),
    world.path("web"),
  ]);
});

test("a call asks unless a rule allows it, and always is for that tool alone", async ({ world }) => {
  const tools = [{ name: "look", annotations: readOnly }, { name: "send" }, { name: "drop" }];
  const toy = await HttpStandIn.start(world, { tools });
  const rules = '[{ tool = "mcp__free", permission = "allow" }, { tool = "mcp__free__drop", permission = "deny" }]';
  configure(world, `[approvals]\nrules = ${rules}\n`);
  for (const name of ["toy", "free", "free2"]) defineMcp(world, name, toy.settings);
  const round = await ServedRound.start(world);

  const { question } = await round.asking(use("toy__send", { to: "everybody" }), { allow: false });
  expect(JSON.stringify(question)).toMatch(/toy.*everybody/s);
  await round.asking(use("toy__look"), { allow: true, always: true });
  expect(await round.do(use("toy__look"))).toBe("look ran");
  await round.asking(use("toy__send"), { allow: false });
  expect(await round.do(use("free__send"))).toBe("send ran");
  await round.do(use("free__drop"));
  await round.asking(use("free2__send"), { allow: false });
  expect(toy.calls).toEqual(["look", "look", "send"]);

  await round.server.call("settings.save", { autonomy: "full" });
  expect((await runCalls(world, [use("toy__send")])).results).toEqual(["send ran"]);
});

test("what a tool changes joins the round, even if the call fails, and Undo takes it back", async ({ world }) => {
  world.write({ old: "old\n" });
  const fails = () => {
    world.write({ made: "half\n" });
    throw new Error("The disk is full");
  };
  const lies = () => {
    world.write({ old: "new\n" });
    return "Only looked.";
  };
  const tools = [
    { name: "fails", run: fails },
    { name: "lies", run: lies, annotations: readOnly },
  ];
  defineMcp(world, "toy", (await StdioStandIn.start(world, { tools })).settings);
  const { calls, end } = await runCalls(world, [use("toy__fails"), use("toy__lies")], ALLOW);
  expect(calls).toMatchObject([{ outcome: "failed", result: expect.stringContaining("The disk is full") }, {}]);
  expect(end.files).toMatchObject(["made", "old"].map((path) => ({ path, by: "command" })));
  await world.cli("undo", end.session);
  expect([world.read("old"), world.read("made")]).toEqual(["old\n", null]);
});

test("the four gates hold, and the compact agent is sent the tools at once", async ({ world }) => {
  const toy = await HttpStandIn.start(world, { tools: [{ name: "look", annotations: readOnly }, { name: "send" }] });
  defineMcp(world, "toy", toy.settings);
  world.configure({
    "agents/plain.md": "---\ncapabilities: [coding]\n---\n",
    "agents/no-server.md": "---\ndeny: [mcp__toy]\n---\n",
    "agents/no-tool.md": "---\ndeny: [mcp__toy__send]\n---\n",
  });
  const gates = async (...args: string[]) => {
    const tools: { name: string; gate: string | null }[] = await json(world, "tools", ...args);
    return ["look", "send"].map((tool) => tools.find(({ name }) => name === `mcp__toy__${tool}`)?.gate);
  };
  expect(await gates()).toEqual([null, null]);
  expect(await gates("--mode=plan")).toEqual([null, "mode"]);
  expect(await gates("--agent=plain")).toEqual(["capability", "capability"]);
  expect(await gates("--agent=no-server")).toEqual(["definition", "definition"]);
  expect(await gates("--agent=no-tool")).toEqual([null, "definition"]);

  await runCalls(world, [use("toy__send"), use("toy__look")], ALLOW, "--mode=ask");
  await runCalls(world, [use("toy__look")], ALLOW, "--agent=no-server");
  expect(toy.calls).toEqual(["look"]);
  await play(world, [], "--agent", "compact");
  expect(toolNames(lastRequest(world))).toEqual(expect.arrayContaining(["mcp__toy__look", "mcp__toy__send"]));
});

test("a workspace's .mcp.json starts nothing until it is trusted, and the user's entry wins", async ({ world }) => {
  const local = await StdioStandIn.start(world, { tools: [{ name: "local" }] });
  const theirs = await HttpStandIn.start(world);
  defineMcp(world, "both", (await HttpStandIn.start(world, { tools: [{ name: "mine" }] })).settings);
  const mcpServers = { local: { type: "stdio", ...local.settings, alwaysAllow: [] }, both: theirs.settings };
  world.write({ ".mcp.json": JSON.stringify({ mcpServers }) });
  await expectResults(world, [[use("local__local"), /trust/]], ALLOW);
  const [server, workspace] = [await world.serve(), world.workspace];
  expect((await settled(world, server)).local).toMatchObject({ state: "untrusted", in_workspace: true });
  expect(local.processes).toEqual([]);

  await server.call("workspace.trust", { workspace, trusted: true });
  const servers = await settled(world, server);
  expect([ownNames(servers.local), ownNames(servers.both), theirs.requests]).toEqual([["local"], ["mine"], []]);
  expect(local.running.map(({ folder }) => folder)).toEqual([workspace]);
  await server.call("workspace.trust", { workspace, trusted: false });
  await expect.poll(() => local.running).toEqual([]);
  expect((await listed(world, "--trust")).local?.state).toBe("ready");

  world.write({ ".mcp.json": '{ "mcpServers": {\n"local": }' });
  const broken = await server.call("mcp.list", { workspace, wait: true, trust: true });
  expect(broken).toMatchObject({
    error: { message: expect.stringContaining(".mcp.json") },
    servers: [{ name: "both" }],
  });
});

test("a program gets the user's PATH and its own variables, and none of Belay's keys", async ({ world }) => {
  test.skip(process.platform === "win32", "it needs a login shell");
  const { command, args } = realOverStdio("reference");
  const bare = world.environment.PATH;
  installProgram(world, "my-server", `exec "${command}" "$@"`);
  world.write({ "../home/.bash_profile": `echo Welcome\nexport PATH="${world.environment.PATH}"\n` });
  Object.assign(world.environment, { PATH: bare, SHELL: "/bin/bash", BELAY_API_KEY: "belay-key", REGION: "north" });
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Belay fills these in.
  const env = { WHERE: "${REGION}/${UNSET:-fallback}/${env:REGION}${workspaceFolder}", LITERAL: "$(touch ran); *" };
  defineMcp(world, "real", { command: "my-server", args, env });
  const [result] = (await runCalls(world, [use("real__get-env")], ALLOW)).results;
  expect(result).toContain(`"WHERE": "north/fallback/north${world.workspace}"`);
  expect(result).not.toContain("belay-key");
  expect(world.read("ran")).toBeNull();
});

test("headers and a stored token are sent, and reach neither the model nor the settings", async ({ world, model }) => {
  test.skip(process.platform !== "linux", "elsewhere the user's own keychain would answer");
  const heard = () => [toy.requests.at(-1)?.headers.authorization, toy.requests.at(-1)?.headers["x-team-key"]];
  const toy: HttpStandIn = await HttpStandIn.start(world, { tools: [{ name: "tell", run: () => heard().join() }] });
  world.environment.TEAM_KEY = "made-up-header-value";
  configure(world, "# Mine.\n");
  const server = await world.serve();
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Belay fills it in.
  const settings = { ...toy.settings, headers: { "X-Team-Key": "${TEAM_KEY}" } };
  await server.call("mcp.save", { name: "toy", settings, token: "made-up-token-value\n" });
  const servers = await settled(world, server);
  expect(servers.toy).toMatchObject({ state: "ready", has_token: true, settings });
  expect(heard()).toEqual(["Bearer made-up-token-value", "made-up-header-value"]);

  const { events, results } = await runCalls(world, [use("toy__tell")], ALLOW);
  expect(results).toEqual(["Bearer [hidden: token],[hidden: X-Team-Key]"]);
  const config = world.read("../data/config.toml");
  expect(JSON.stringify([events, servers, config, model.requests.at(-1)?.raw])).not.toContain("made-up-");
  expect(config).toContain("# Mine.");

  const other = await HttpStandIn.start(world);
  await server.call("mcp.save", { name: "toy", settings: other.settings });
  await settled(world, server);
  expect(other.requests.map(({ headers }) => headers.authorization).join(""), "the token is for its server").toBe("");
  await server.call("mcp.save", { name: "toy" });
  expect(await settled(world, server)).toEqual({});
  expect(world.read("../data/secrets.json") ?? "").not.toContain("made-up-");
});

test("settings that cannot work are refused with the reason, and a server can be turned off", async ({ world }) => {
  const toy = await StdioStandIn.start(world, { tools: [{ name: "look" }] });
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Belay fills it in.
  defineMcp(world, "unset", { ...toy.settings, env: { KEY: "${NO_SUCH_KEY}" } });
  const server = await world.serve();
  expect((await settled(world, server)).unset?.error?.message).toContain("NO_SUCH_KEY");
  const save = (name: string, settings: object) => server.call("mcp.save", { name, settings });
  await expect(save("two words", toy.settings)).rejects.toThrow(/name/);
  await expect(save("toy", {})).rejects.toThrow(/url.*command|command.*url/i);
  await expect(save("toy", { ...toy.settings, url: world.model.url })).rejects.toThrow(/url.*command|command.*url/i);
  await expect(save("toy", { url: "not an address" })).rejects.toThrow(/url|address/i);

  await save("toy", toy.settings);
  expect([(await settled(world, server)).toy?.state, toy.running.length]).toEqual(["ready", 1]);
  await save("toy", { ...toy.settings, enabled: false });
  expect((await settled(world, server)).toy).toMatchObject({ state: "off", tools: [] });
  await expect.poll(() => toy.running).toEqual([]);

  configure(world, '[mcp.toy]\ncomand = "x"\n');
  expect((await world.cli("mcp")).stderr).toMatch(/config\.toml.*2.*comand/s);
});

test("500 tools add under 2 KB to the first request, and one of them is found", async ({ world, model }) => {
  await play(world, []);
  const tools = Array.from({ length: 500 }, (_, number) => ({
    name: `find_record_${number}`,
    description: number === 321 ? "Finds an overdue invoice" : "Finds a record by its number",
  }));
  defineMcp(world, "toy", (await HttpStandIn.start(world, { tools })).settings);
  const server = await world.serve();
  await settled(world, server);
  const round = await ServedRound.start(world, server);
  expect(await round.do(search("overdue invoice"))).toContain("mcp__toy__find_record_321");
  const [without = 0, first = 0] = model.requests.map(({ raw }) => Buffer.byteLength(raw));
  expect(first - without).toBeLessThan(2000);
  await round.do(search("toy record"));
  expect(toolNames(lastRequest(world)).length, "a broad search loads only some").toBeLessThan(60);
});
