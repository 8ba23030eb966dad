import { call, type FolderEntry, toWireError } from "../../api";
import { flushBuffers } from "../../kit/buffers";
import { baseName, parentPath } from "../../kit/format";
import { isWithin } from "../../kit/notices";
import { withCancel } from "../../kit/progress";

export type Item = Pick<FolderEntry, "path" | "folder">;

export const joinPath = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`);

/** Why this cannot name a file or a folder. It may have slashes, which make folders. */
export function faultOfName(name: string): string | null {
  const parts = name.replace(/\/$/, "").split("/");
  if (name.startsWith("/")) return "A name cannot start with a slash.";
  if (parts.some((part) => part.trim() === "")) return "A name cannot be empty.";
  return parts.some((part) => part === "." || part === "..") ? "A name cannot be . or .." : null;
}

/** What lies in another of the items goes with it. */
export function outermost(items: readonly Item[]): Item[] {
  const folders = items.filter(({ folder }) => folder);
  return items.filter((item) => !folders.some((other) => other !== item && isWithin(item.path, other.path)));
}

export function canMove({ path }: Item, folder: string): boolean {
  return parentPath(path) !== folder && !isWithin(folder, path);
}

export async function createItem(workspace: string, { path, folder }: Item): Promise<void> {
  const common = { path, parents: true, git: false };
  const [operation, values] = folder ? ["create_directory", common] : ["create_file", { ...common, overwrite: false }];
  await call("files.operate", { workspace, operation, arguments: values });
}

/** False if it is cancelled. */
export async function moveItem(workspace: string, { path, folder }: Item, to: string): Promise<boolean> {
  await flushBuffers();
  const values = { from: path, to, parents: true, git: false };
  const move = async (operation: string): Promise<boolean> => {
    const run = (ticket: string) => call("files.operate", { workspace, operation, arguments: values, ticket });
    return (await withCancel(`Moving ${baseName(path)}`, run)) !== null;
  };
  try {
    return await move(folder ? "move_directory" : "move_file");
  } catch (thrown) {
    // A link to a folder is listed as one, and moves as a file.
    if (!folder || toWireError(thrown).code !== "not_a_directory") throw thrown;
    return move("move_file").catch(() => Promise.reject(thrown));
  }
}

/** "a.ts", "a copy.ts", "a copy 2.ts". */
function nameOfCopy({ path, folder }: Item, attempt: number): string {
  const name = baseName(path);
  const dot = folder ? -1 : name.lastIndexOf(".");
  const [stem, ending] = dot > 0 ? [name.slice(0, dot), name.slice(dot)] : [name, ""];
  return attempt === 0 ? name : `${stem} copy${attempt > 1 ? ` ${attempt}` : ""}${ending}`;
}

/** Gives the path of the copy, which has the first name that is free in the folder. Null if it is cancelled. */
export async function copyItem(workspace: string, item: Item, folder: string): Promise<string | null> {
  const entries = await call("files.list", { workspace, path: folder });
  // Some file systems ignore case.
  const taken = new Set(entries.map(({ name }) => name.toLowerCase()));
  let attempt = 0;
  while (taken.has(nameOfCopy(item, attempt).toLowerCase())) attempt++;
  const to = joinPath(folder, nameOfCopy(item, attempt));
  const copy = (ticket: string) => call("files.copy", { workspace, from: item.path, to, ticket });
  return (await withCancel(`Copying ${baseName(item.path)}`, copy)) && to;
}
