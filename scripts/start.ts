import { statSync } from "node:fs";
import { resolve } from "node:path";
import { buildPrograms } from "./lib/build";
import { withoutNpm } from "./lib/environment";
import { webView } from "./lib/packages";
import { builtProgram } from "./lib/paths";
import { type Command, run, succeeds } from "./lib/run";
import { offerSandbox, setUp } from "./lib/setup";
import { announce } from "./lib/task";

const cli = builtProgram("release", "belay");
const callerFolder = process.env.INIT_CWD ?? process.cwd();

/** `npm start [-- FOLDER]` opens the window, and any other arguments go to `belay`. */
export async function main(args: string[]): Promise<number> {
  const folder = folderIn(args);
  const mayOpenWindow = args.length === 0 || folder !== undefined;
  const desktop = mayOpenWindow && hasDisplay();
  await setUp(desktop ? webView : []);
  await offerSandbox();
  await buildPrograms("release", { desktop });

  let command: Command = [cli, ...args];
  if (mayOpenWindow && !startsWithSubcommand(args)) {
    announce(desktop ? "Opening the window" : "There is no display, so Belay runs in a browser");
    command = desktop
      ? [builtProgram("release", "belay-desktop"), ...(folder ? [folder] : [])]
      : [cli, "serve", ...(folder ? ["--workspace", folder] : [])];
  }
  return run(command, { cwd: callerFolder, environment: withoutNpm(process.env), stdio: "inherit" });
}

/** The folder, when the arguments are `FOLDER` or `--workspace FOLDER` and no more. */
function folderIn(args: string[]): string | undefined {
  const [name, ...rest] = args[0] === "--workspace" ? args.slice(1) : args;
  if (name === undefined || rest.length > 0) return undefined;
  const path = resolve(callerFolder, name);
  try {
    return statSync(path).isDirectory() ? path : undefined;
  } catch {
    // `belay` says what is wrong with it.
    return undefined;
  }
}

/** A subcommand wins over a folder of the same name, as it does for `belay` itself. */
function startsWithSubcommand([first]: string[]): boolean {
  return first !== undefined && /^[a-z]+$/.test(first) && succeeds(cli, "help", first);
}

function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  if (process.platform === "darwin" || process.platform === "win32") return !SSH_CONNECTION;
  return Boolean(DISPLAY || WAYLAND_DISPLAY);
}
