import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addProfile, type Trace } from "./order";

const OPTIONS = ["--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no", "--separate-recs=1"];

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** Scripts that start the two programs under callgrind, which sees every function that runs. */
export class Callgrind {
  readonly cli: string;
  readonly desktop: string;
  private readonly folder: string;

  constructor(work: string) {
    this.folder = realpathSync(work);
    for (const name of ["belay", "belay-desktop", "profiles"]) mkdirSync(join(work, name));
    // The window runs the `belay` that is beside it, which is then traced too.
    this.cli = this.writeScript("belay", join(work, "belay-desktop", "belay"));
    this.desktop = this.writeScript("belay-desktop", join(work, "start"));
  }

  /** Where a program, with its symbols, has to be put. */
  placeOf(name: string): string {
    return join(this.folder, name, name);
  }

  /** What the programs that have ended since the last call have run. */
  takeTrace(): Trace {
    const [trace, profiles]: [Trace, string] = [new Map(), join(this.folder, "profiles")];
    for (const file of readdirSync(profiles)) {
      addProfile(trace, readFileSync(join(profiles, file), "utf8"));
      rmSync(join(profiles, file));
    }
    return trace;
  }

  private writeScript(name: string, script: string): string {
    const output = `--callgrind-out-file=${join(this.folder, "profiles").replaceAll("%", "%%")}/%p`;
    const command = ["valgrind", ...OPTIONS, output, this.placeOf(name)].map(quoted).join(" ");
    writeFileSync(script, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
    return script;
  }
}
