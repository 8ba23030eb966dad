import { resolve } from "node:path";
import { buildPrograms } from "./lib/build";
import { withoutNpm } from "./lib/environment";
import { builtProgram } from "./lib/paths";
import { run } from "./lib/run";
import { setUp } from "./lib/setup";

/** `npm run download:sidecars [-- NAME --into DIR]`. Belay does the download, as it does for the button in Settings. */
export async function main(args: string[]): Promise<number> {
  const { BELAY_BIN, INIT_CWD, npm_config_registry } = process.env;
  if (!BELAY_BIN) {
    await setUp();
    await buildPrograms("release", { desktop: false });
  }
  return run([resolve(BELAY_BIN || builtProgram("release", "belay")), "sidecars", "install", ...args], {
    cwd: INIT_CWD,
    environment: { ...withoutNpm(process.env), npm_config_registry },
    stdio: "inherit",
  });
}
