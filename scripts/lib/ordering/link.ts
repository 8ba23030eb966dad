import { existsSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { targetFolder } from "../paths";
import { outputOf } from "../run";
import { Problem } from "../task";

/** A program's last step of building, which can be repeated from the archive that `src-tauri/linking.rs` has it leave. */
export class Link {
  private constructor(
    private readonly folder: string,
    private readonly options: string[],
  ) {}

  /** Cargo keeps the folders of other builds too. The right archive is the one that gives the same bytes again. */
  static of(program: string, crate: string, work: string): Link {
    const builds = join(targetFolder, "release", "build");
    const archives = readdirSync(builds)
      .filter((name) => name.startsWith(`${crate}-`))
      .map((name) => join(builds, name, "out", "link.tar"))
      .filter((archive) => existsSync(archive))
      .sort((one, other) => statSync(other).mtimeMs - statSync(one).mtimeMs);
    for (const archive of archives) {
      const folder = mkdtempSync(join(work, "link-"));
      outputOf(["tar", "--extract", "--strip-components=1", "--file", archive, "--directory", folder]);
      const link = new Link(folder, readFileSync(join(folder, "response.txt"), "utf8").split("\n"));
      link.run(join(folder, "again"), link.options);
      if (readFileSync(join(folder, "again")).equals(readFileSync(program))) return link;
    }
    throw new Problem(`${program} cannot be linked again, which takes a toolchain that links with its own lld.`);
  }

  withSymbols(output: string): void {
    const options = this.options.filter((option) => option !== "--strip-all");
    this.run(output, options);
  }

  inOrder(output: string, functions: string[]): void {
    writeFileSync(join(this.folder, "order.txt"), functions.join("\n"));
    this.run(output, [...this.options, "--symbol-ordering-file=order.txt", "--no-warn-symbol-ordering"]);
  }

  private run(output: string, options: string[]): void {
    const linker = join(outputOf(["rustc", "--print", "target-libdir"]).trim(), "..", "bin", "gcc-ld", "ld.lld");
    writeFileSync(join(this.folder, "options.txt"), options.join("\n"));
    outputOf(["env", "--chdir", this.folder, linker, "@options.txt", "-o", output]);
  }
}
