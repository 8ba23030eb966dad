import { homedir } from "node:os";
import { join } from "node:path";
import { askFirst, call, expect, type Files, test } from "../support";
import { callsOf, DEV_SERVER, runCalls, ServedRound } from "./commands";

const setup = (action: string) => call("setup_repo", { action });

/** Each prints an address when it is run. */
const projects: Record<string, { files: Files; commands: object }> = {
  Cargo: {
    files: {
      "Cargo.toml": '[package]\nname = "tiny"\nedition = "2021"\n',
      "src/main.rs": 'fn main() { println!("Listening on 127.0.0.1:4321"); }',
    },
    commands: { build: "cargo build", test: "cargo test", run: "cargo run" },
  },
  npm: {
    files: {
      "package.json": '{"scripts": {"build": "true", "test": "true", "dev": "echo http://localhost:$((4321))/"}}',
    },
    commands: { install: "npm install", build: "npm run build", test: "npm run test", run: "npm run dev" },
  },
  Python: {
    files: { "requirements.txt": "pytest\n", "app.py": 'print(" * Running on http://127.0.0.1:4321")' },
    commands: { install: expect.stringContaining("-r requirements.txt"), test: "python3 -m pytest" },
  },
  Go: {
    files: { "go.mod": "module tiny\n", "main.go": 'package main\nfunc main() { println("listening on :4321") }\n' },
    commands: { build: "go build ./...", test: "go test ./...", run: "go run ." },
  },
  Make: {
    files: { Makefile: "all:\ncheck:\ninstall:\nserve:\n\t@echo Serving on port 4321\n" },
    commands: { install: null, build: "make", test: "make check", run: "make serve" },
  },
};

for (const [kind, { files, commands }] of Object.entries(projects)) {
  test(`a ${kind} project is inspected, reported and launched`, async ({ world }) => {
    world.write(files);
    world.environment.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");
    world.environment.npm_config_update_notifier = "false";
    const { calls, results } = await runCalls(world, ["inspect", "report", "launch"].map(setup));
    expect(results[0]).toContain(`${kind} project`);
    expect(calls[1]?.detail.repo_setup?.projects).toMatchObject([{ kind, installed: true, ...commands }]);
    expect(calls[2]?.detail.repo_setup?.url, results[2]).toMatch(/^http:\/\/localhost:4321\/?$/);
  });
}

test("launch asks as any command does, and leaves a job whose address answers", async ({ world }) => {
  askFirst(world);
  world.write({ "server.cjs": DEV_SERVER, Makefile: "run:\n\tnode server.cjs\n" });
  const round = await ServedRound.start(world);
  const { question } = await round.asking(setup("launch"), { allow: true });
  expect(question.subject).toBe("make run");
  const { job, repo_setup } = callsOf(await round.events())[0]?.detail ?? {};
  expect(await (await fetch(repo_setup?.url ?? "")).text()).toBe("served");
  const jobs = await round.server.call("jobs.list", { workspace: world.workspace });
  expect(jobs).toMatchObject([{ pid: job, status: "running" }]);
});

test("missing variables are named, and no value is", async ({ world }) => {
  world.write({ Makefile: "all:\n", ".env.example": "SET=\nEMPTY=\nABSENT=\n", ".env": "SET=private\nEMPTY=\n" });
  const { calls } = await runCalls(world, [setup("report")]);
  expect(calls[0]?.detail.repo_setup?.missing_variables).toEqual(["ABSENT", "EMPTY"]);
  expect(JSON.stringify(calls)).not.toContain("private");
});

test("no project, a broken manifest and an app that fails each say so", async ({ world }) => {
  const outcomes = async (...actions: string[]) =>
    (await runCalls(world, actions.map(setup))).calls.map(({ outcome, result }) => `${outcome}: ${result}`);
  const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));
  expect(await outcomes("inspect", "launch")).toEqual(matching(/^done: No Cargo/, /^failed: No command/));
  world.write({ Makefile: "run:\n\t@echo cannot start; exit 1\n" });
  expect(await outcomes("launch")).toEqual(matching(/^failed: .*cannot start/s));
  world.write({ "package.json": "{" });
  expect(await outcomes("inspect")).toEqual(matching(/package\.json/));
});
