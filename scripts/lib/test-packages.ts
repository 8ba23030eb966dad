import { installDependencies } from "./npm-packages";

/** Installs the dependencies of an npm package that only the tests use. */
export function installTestPackage(folder: string, contents: string): Promise<void> {
  return installDependencies(folder, `${contents} for the tests`);
}
