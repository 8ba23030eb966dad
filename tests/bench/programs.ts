import { join, resolve } from "node:path";
import { builtProgram, targetFolder } from "../../scripts/lib/paths";

const example = (name: string): string => join(targetFolder, "release", "examples", name);

const BUILT = {
  BELAY_BIN: builtProgram("release", "belay"),
  BELAY_DESKTOP_BIN: builtProgram("release", "belay-desktop"),
  BELAY_BARE_WINDOW: example("bare_window"),
  BELAY_BARE_PARSE: example("bare_parse"),
  BELAY_LOAD_RECORD: example("load_record"),
};

/** The variable that names a program in place of the release build. */
export type Program = keyof typeof BUILT;

export const programOf = (variable: Program): string => resolve(process.env[variable] || BUILT[variable]);
