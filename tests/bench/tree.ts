import { World } from "../support/world";
import { measureCommands, settle } from "./measure";

export interface Size {
  files: number;
  /** How often the slow kinds of work are repeated. */
  runs: number;
}

export const SMALL_TREE = 20;
export const FILES_PER_FOLDER = 100;

export function folderOf(file: number): string {
  const folder = Math.floor(file / FILES_PER_FOLDER);
  return `src/area${Math.floor(folder / 25)}/part${folder}`;
}

export function pathOf(file: number): string {
  return `${folderOf(file)}/file${file}.ts`;
}

/** Lines that look like code, and are the same for the same seed. */
export function lines(seed: number, count: number): string[] {
  let state = seed + 1;
  const word = (): string => {
    state = (state * 48_271) % 2_147_483_647;
    return state.toString(36);
  };
  return Array.from({ length: count }, () => `export const v${word()} = compute("${word()}", ${state % 1000});\n`);
}

/** From 5 to 44 lines, a little over 1 kB on average. No two files are alike. */
export function contentOf(file: number): string {
  return lines(file, 5 + (file % 40)).join("");
}

/** A committed repository of generated files, which Belay has captured once. */
export async function withTree<Result>(files: number, use: (world: World) => Promise<Result>): Promise<Result> {
  const world = await World.create({ "log.txt": "" });
  try {
    for (let file = 0; file < files; file++) world.write({ [pathOf(file)]: contentOf(file) });
    await settle();
    world.commit();
    await measureCommands(world, 0);
    return await use(world);
  } finally {
    await world.dispose();
  }
}
