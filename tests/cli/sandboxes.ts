import { mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test as base, World } from "../support";
import { results } from "../support/paths";
import { installProgram } from "./commands";

export const SANDBOXES = ["bubblewrap", "landlock"] as const;

/** Its world is a repository away from the temp folders, where the sandbox lets every command write. */
export const test = base.extend<{ sandbox: (typeof SANDBOXES)[number] }>({
  sandbox: ["bubblewrap", { option: true }],
  world: async ({ sandbox }, use) => {
    base.skip(process.platform !== "linux", "These sandboxes are Linux's.");
    mkdirSync(results, { recursive: true });
    const parent = realpathSync(results);
    base.skip(/^(\/var)?\/tmp\//.test(parent), "The checkout lies in a temp folder.");
    const usual = process.env.TMPDIR;
    process.env.TMPDIR = parent;
    const world = await World.create();
    if (usual === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = usual;

    world.environment.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");
    world.write({ "../home/.gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n" });
    world.commit();
    if (sandbox === "landlock") {
      installProgram(world, "bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
    }
    await use(world);
    await world.dispose();
  },
});
