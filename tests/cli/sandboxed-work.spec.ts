import { expect, type Step, shell, type World } from "../support";
import { addressIn, background, DEV_SERVER, kill, pidIn, runCalls, ServedRound, waitFor } from "./commands";
import { SANDBOXES, test } from "./sandboxes";

/** Every call must succeed, and none may ask. Gives the last result. */
async function work(world: World, steps: Step[], ...options: string[]): Promise<string> {
  const { calls, results } = await runCalls(world, steps, ...options);
  expect(calls, results.join("\n")).toMatchObject(steps.map(() => ({ outcome: "done", question: undefined })));
  return results.at(-1) ?? "";
}

for (const sandbox of SANDBOXES) {
  test.describe(sandbox, () => {
    test.use({ sandbox });

    test("cargo test", async ({ world }) => {
      world.write({
        ".gitignore": "target/\n",
        "Cargo.toml": '[package]\nname = "tiny"\nedition = "2021"\n[lib]\ndoctest = false\n[workspace]\n',
        "src/lib.rs": "#[test]\nfn adds() { assert_eq!(1 + 1, 2) }\n",
      });
      const result = await work(world, [shell("cargo test --offline")]);
      expect(result).toContain("1 passed");
      expect(result).not.toMatch(/warning|sandbox/);
    });

    test("npm install", async ({ world }) => {
      world.environment.npm_config_update_notifier = "false";
      world.write({
        ".gitignore": "node_modules/\n",
        "package.json": "{}",
        "../package/package.json": '{"name": "tiny", "version": "1.0.0"}',
        "../package/index.js": 'console.log("installed");',
      });
      await world.run("tar", ["-czf", "tiny.tgz", "-C", "..", "package"]);
      const steps = ["npm install --offline --no-audit ./tiny.tgz", `node -e 'require("tiny")'`].map(shell);
      expect(await work(world, steps)).toContain("installed");
    });

    test("pip install into a venv", async ({ world }) => {
      const details = "tiny-1.0.dist-info";
      world.write({
        ".gitignore": ".venv/\n",
        "../tiny.py": 'print("installed")',
        [`../${details}/METADATA`]: "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n",
        [`../${details}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        [`../${details}/RECORD`]: "",
      });
      const wheel = "tiny-1.0-py3-none-any.whl";
      await world.run("python3", ["-m", "zipfile", "-c", wheel, "../tiny.py", `../${details}`]);
      const install = `source .venv/bin/activate && pip install --no-index --disable-pip-version-check ${wheel}`;
      const steps = ["python3 -m venv .venv", install, ".venv/bin/python -c 'import tiny'"].map(shell);
      expect(await work(world, steps)).toContain("installed");
    });

    test("git commit, also in a linked worktree and from a subfolder", async ({ world }) => {
      world.write({ "sub/a": "" });
      world.git("worktree", "add", "--quiet", "-b", "side", "../linked");
      const commit = (name: string) => [shell(`touch ${name} && git add -A && git commit -m ${name}`)];
      await work(world, [...commit("top"), shell("git checkout -b more && git stash list && git tag first")]);
      await work(world, commit("below"), "--workspace=sub");
      await work(world, commit("linked"), "--workspace=../linked");
      const subjects = (branch: string) => world.git("log", "--format=%s", branch);
      expect([subjects("more"), subjects("side")]).toEqual(["below\ntop\nStart\n", "linked\nStart\n"]);
    });

    test("a dev server, which the user and later commands reach", async ({ world }) => {
      world.write({ "server.cjs": DEV_SERVER });
      const round = await ServedRound.start(world);
      const pid = pidIn(await round.do(background("node server.cjs")));
      const address = addressIn(await round.do(waitFor(pid, { pattern: "Local: .*/" })));
      expect(await (await fetch(address)).text()).toBe("served");
      const fetching = `node -e 'fetch("${address}").then((reply) => reply.text()).then(console.log)'`;
      expect(await round.do(shell(fetching))).toBe("Exit code: 0\nserved");
      expect(await round.server.call("jobs.list", { workspace: world.workspace })).toMatchObject([{ sandboxed: true }]);
      await round.do(kill(pid));
      await expect(fetch(address)).rejects.toThrow();
    });

    test("the usual devices, process substitution and shared memory", async ({ world }) => {
      const commands = [
        "echo a > /dev/stdout; echo b > /dev/stderr; head -c 1 /dev/urandom > /dev/null",
        "diff <(echo a) <(echo a) && echo c | tee >(cat) /dev/stderr > copy",
        "python3 -c 'import multiprocessing, os; multiprocessing.Lock(); os.openpty()'",
      ];
      await work(world, commands.map(shell));
    });
  });
}
