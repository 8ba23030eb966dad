import { expect, shell, test } from "../support";
import { installProgram, runCalls } from "./commands";

for (const file of [".bashrc", ".bash_profile"]) {
  test(`started with a bare PATH, commands find the tools that ${file} adds`, async ({ world }) => {
    installProgram(world, "own-tool", "echo found");
    world.write({
      [`../home/${file}`]: `echo "Welcome! PATH=/nowhere"; echo noise >&2; read -r answer
echo probed >> ~/probes
export PATH="${world.folder}/programs:$PATH" GREETING=$'two\\nlines' PAGER=less BELAY_API_KEY=from-the-profile\n`,
    });
    Object.assign(world.environment, { PATH: "/usr/bin:/bin", SHELL: "/bin/bash" });
    const { results } = await runCalls(world, [shell("own-tool"), shell('echo "$GREETING|$PAGER|$BELAY_API_KEY"')]);
    expect(results).toEqual(["Exit code: 0\nfound", "Exit code: 0\ntwo\nlines|cat|"]);
    expect(world.read("../home/probes")).toBe("probed\n");
  });
}

test("a profile that fails leaves Belay's own environment", async ({ world }) => {
  world.write({ "../home/.bash_profile": "exit 1\n" });
  Object.assign(world.environment, { SHELL: "/bin/bash", GREETING: "hello" });
  expect((await runCalls(world, [shell("echo $GREETING")])).results).toEqual(["Exit code: 0\nhello"]);
});

test("neither Belay's key nor an AppImage's variables reach a command or a terminal", async ({ world }) => {
  const bundle = `${world.folder}/.mount_Belay`;
  Object.assign(world.environment, {
    SHELL: "/bin/bash",
    BELAY_API_KEY: "the-key-of-the-model",
    APPDIR: bundle,
    APPIMAGE: `${world.home}/Belay.AppImage`,
    ARGV0: "Belay.AppImage",
    OWD: world.home,
    PATH: `${bundle}/usr/bin:${world.environment.PATH}`,
    LD_LIBRARY_PATH: `${bundle}/usr/lib:${world.home}/lib`,
    PYTHONHOME: `${bundle}/usr`,
    XDG_DATA_DIRS: `${bundle}/usr/share:/usr/share`,
  });
  const { results } = await runCalls(world, [shell("env")]);
  const server = await world.serve();
  const { id } = await server.call("terminals.open", { workspace: world.workspace });
  await server.call("terminals.write", { terminal: id, text: "env > listing; mv listing seen\r" });
  await expect.poll(() => world.read("seen")).not.toBeNull();
  for (const listing of [results[0], world.read("seen")]) {
    expect(listing).not.toMatch(/mount_Belay|AppImage|^OWD=|PYTHONHOME|the-key-of/m);
    expect(listing).toContain(`LD_LIBRARY_PATH=${world.home}/lib\n`);
  }
});
