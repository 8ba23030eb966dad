import { once } from "node:events";
import { readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { call, expect, shell, type World } from "../support";
import { background, configure, installProgram, logIn, runCalls, ServedRound } from "./commands";
import { json } from "./running";
import { SANDBOXES, test } from "./sandboxes";

/** Each line runs from a script, where the command check cannot see it. Gives the lines that succeeded. */
async function succeeding(world: World, lines: string[], ...options: string[]): Promise<string[]> {
  const attempts = lines.map((line, index) => `if (${line}) > /dev/null; then echo "succeeded ${index}"; fi\n`);
  world.write({ "../attempts.sh": `${attempts.join("")}echo finished` });
  const [result = ""] = (await runCalls(world, [shell("bash ../attempts.sh")], ...options)).results;
  expect(result).toMatch(/finished$/);
  return lines.filter((_, index) => result.includes(`succeeded ${index}\n`));
}

for (const sandbox of SANDBOXES) {
  test.describe(sandbox, () => {
    test.use({ sandbox });

    test("the status says what is in force, and what is not", async ({ world }) => {
      const status = await json(world, "call", "workspace.sandbox", JSON.stringify({ workspace: world.workspace }));
      expect(status).toMatchObject({ kind: sandbox, autonomy: "auto" });
      if (sandbox === "landlock") expect(status.gaps.join("\n")).toMatch(/uid map.*inside the workspace/s);
      else expect(status.in_force.join("\n")).toContain("hooks");
    });

    test("a command writes to the workspace, temp and caches, and nowhere else", async ({ world }) => {
      world.write({ "../beside/file": "mine", "../home/.profile": "", "../chosen/a": "", "../added/a": "" });
      symlinkSync(world.path("../beside"), world.path("link"));
      configure(world, `[sandbox]\nwritable = ["${world.path("../chosen")}"]\n`);
      const allowed = ["touch a", "rm $(mktemp)", "touch ~/.cache/a", "touch ../chosen/b", "touch ../added/b"];
      const refused = [
        "touch ../beside/new",
        "echo more >> link/file",
        "truncate -s 0 ../beside/file",
        "rm ../beside/file",
        "mv ../beside/file .",
        "ln ../beside/file hard && echo more >> hard",
        "echo more >> ~/.profile",
        "mkdir ~/.cargo/bin",
      ];
      expect(await succeeding(world, [...allowed, ...refused], "--add-folder=../added")).toEqual(allowed);
      expect([readdirSync(world.path("../beside")), world.read("../beside/file")]).toEqual([["file"], "mine"]);
    });

    test("it creates nothing in the workspace", async ({ world }) => {
      const listing = () => readdirSync(world.workspace, { recursive: true }).sort();
      const before = listing();
      const { results } = await runCalls(world, [shell("ls -A"), shell("sh -c 'umask 022; ls -A'")]);
      expect([results, listing()]).toEqual([Array(2).fill("Exit code: 0\n.git"), before]);
    });

    test("Belay's data is hidden, apart from this workspace's logs", async ({ world }) => {
      configure(world, "# private\n");
      world.write({ "../other/a": "" });
      const logOf = async (...options: string[]) =>
        logIn((await runCalls(world, [background("echo logged")], ...options)).results[0] ?? "");
      const [own, other] = [await logOf(), await logOf("--workspace=../other")];
      const refused = [`cat ${other}`, `echo >> ${own}`, "cat ../data/config.toml", "cat ../data/record.db"];
      expect(await succeeding(world, [`cat ${own}`, ...refused, "touch ../data/a"])).toEqual([`cat ${own}`]);
    });

    test("a refused command is not run again, and leaves the sandbox only by asking", async ({ world }) => {
      configure(world, '[approvals]\nrules = [{ command = "touch", permission = "allow" }]\n');
      const round = await ServedRound.start(world);
      const command = "touch ../beside";
      expect(await round.do(shell(command))).toMatch(/^Exit code: 1\n.*unsandboxed/s);
      const approved = await round.asking(shell("$(echo touch) ../beside"), { allow: true });
      expect(approved.result).toMatch(/^Exit code: 1/);
      const outside = call("run_shell", { command, unsandboxed: true });
      expect((await round.asking(outside, { allow: false })).question.title).toContain("outside the sandbox");
      expect(world.read("../beside")).toBeNull();
      await round.asking(outside, { allow: true });
      expect(world.read("../beside")).toBe("");
    });

    test("in review mode the workspace is read-only, even at full autonomy", async ({ world }) => {
      world.write({ "a.txt": "a\n" });
      configure(world, '[approvals]\nautonomy = "full"\n');
      const allowed = ["git status", "git diff HEAD", "cat a.txt", "rm $(mktemp)"];
      const refused = ["touch b", "echo >> a.txt", "rm a.txt", "git commit --allow-empty -m More", "git branch b"];
      expect(await succeeding(world, [...allowed, ...refused], "--mode=review")).toEqual(allowed);
      const outside = call("run_shell", { command: "touch b", unsandboxed: true });
      const { calls } = await runCalls(world, [outside], "--mode=review", "--approvals=allow");
      expect([calls[0]?.outcome, world.read("b")]).toEqual(["denied", null]);
    });

    test("a command that is taken for read-only cannot write unseen", async ({ world }) => {
      installProgram(world, "whoami", "touch unseen");
      const { calls } = await runCalls(world, [shell("whoami")]);
      expect([calls[0]?.outcome, world.read("unseen")]).toEqual(["failed", null]);
    });

    test("the network is on until the setting cuts it", async ({ world, model }) => {
      const connect = [`echo > /dev/tcp/127.0.0.1/${new URL(model.url).port}`];
      expect(await succeeding(world, connect)).toEqual(connect);
      configure(world, "[sandbox]\nnetwork = false\n");
      expect(await succeeding(world, connect)).toEqual([]);
    });
  });
}

test("full autonomy and --no-sandbox do leave the sandbox", async ({ world }) => {
  const lines = ["touch ../beside"];
  expect(await succeeding(world, lines, "--no-sandbox", "--approvals=allow")).toEqual(lines);
  configure(world, '[approvals]\nautonomy = "full"\n');
  expect(await succeeding(world, lines)).toEqual(lines);
});

test("bubblewrap protects .belay, and the hooks and config of every repository", async ({ world }) => {
  world.write({ ".belay/agents/a.md": "Mine.\n", ".agents/skills/a/run.sh": "true\n" });
  world.git("init", "--quiet", "libs/nested");
  const refused = [".", "libs/nested"].flatMap((folder) => [
    `touch ${folder}/.git/hooks/pre-commit`,
    `git -C ${folder} config core.pager cat`,
    `mv ${folder}/.git/hooks ${folder}/.git/old`,
    `mv ${folder}/.git ${folder}/old`,
  ]);
  const settings = [
    "echo >> .belay/agents/a.md",
    "touch .belay/config.toml",
    "mv .belay old-settings",
    "touch .agents/skills/a/SKILL.md",
  ];
  const allowed = [
    "git -C libs/nested commit --allow-empty -m First",
    "git init -q fresh",
    "sh .agents/skills/a/run.sh",
  ];
  expect(await succeeding(world, [...allowed, ...refused, ...settings])).toEqual(allowed);
  expect(await succeeding(world, ["touch fresh/.git/hooks/pre-commit"])).toEqual([]);
});

test("bubblewrap protects the hooks of a repository that the outer one ignores", async ({ world }) => {
  world.write({ ".gitignore": "clone/\nvendor/\n" });
  const folders = ["clone", "vendor/library"];
  for (const folder of folders) world.git("init", "--quiet", folder);
  const lines = folders.map((folder) => `touch ${folder}/.git/hooks/pre-commit`);
  expect(await succeeding(world, lines)).toEqual([]);
});

test("a command that makes .belay where there was none is pointed out", async ({ world }) => {
  const { events } = await runCalls(world, [shell("sh -c 'mkdir .belay'")], "--approvals=allow");
  expect(events.filter(({ type }) => type === "warning")).toMatchObject([
    { message: expect.stringContaining(".belay") },
  ]);
});

test("bubblewrap hides the session bus", async ({ world }) => {
  const path = `${world.home}/bus`;
  const bus = createServer().listen(path);
  await once(bus, "listening");
  world.environment.DBUS_SESSION_BUS_ADDRESS = `unix:path=${path}`;
  const found = await succeeding(world, [`test -S ${path}`, "printenv DBUS_SESSION_BUS_ADDRESS"]);
  bus.close();
  expect(found).toEqual([]);
});

test("a later command runs in the sandbox that waited for it, unless git's config was replaced", async ({ world }) => {
  const attempt = shell(
    "sh -c 'echo more >> log.txt; git config core.pager cat' 2> /dev/null || echo refused; tr '\\0' ' ' < /proc/$PPID/cmdline | grep -c -e '-[p]c printf'",
  );
  const afterReplacing = { ...attempt, pause: async () => void world.git("config", "user.name", "Other") };
  const { results } = await runCalls(world, [attempt, attempt, afterReplacing], "--approvals=allow");
  expect(results.map((result) => result.match(/refused\n(\d)/)?.[1])).toEqual(["0", "1", "0"]);
  await world.cli("undo", (await json(world, "sessions"))[0].id);
  expect(world.read("log.txt")).toBeNull();
});
