import type { FolderEntry, WireError } from "../../api";
import { parentPath } from "../../kit/format";
import { isWithin } from "../../kit/notices";

export type Listing = { entries: FolderEntry[] } | { error: WireError };

export interface Row extends FolderEntry {
  /** From 1. */
  level: number;
  position: number;
  siblings: number;
  open: boolean;
}

/** The rows on show, in order. An entry of an ignored folder is ignored too. */
export function flatten(listings: ReadonlyMap<string, Listing>, expanded: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  function add(folder: string, level: number, withinIgnored: boolean): void {
    const listing = listings.get(folder);
    if (!listing || "error" in listing) return;
    for (const [index, entry] of listing.entries.entries()) {
      const open = entry.folder && expanded.has(entry.path);
      const ignored = withinIgnored || entry.ignored;
      rows.push({ ...entry, ignored, open, level, position: index + 1, siblings: listing.entries.length });
      if (open) add(entry.path, level + 1, ignored);
    }
  }
  add("", 1, false);
  return rows;
}

/** The folders above a path, nearest first, without the workspace itself. */
export function ancestors(path: string): string[] {
  const parent = parentPath(path);
  return parent === "" ? [] : [parent, ...ancestors(parent)];
}

/** Whether these changes can have altered a folder's listing. No paths means that anything may have changed. */
export function affects(changed: readonly string[], folder: string): boolean {
  const reaches = (path: string): boolean =>
    isWithin(path, folder) || isWithin(folder, /(^|\/)\.(git)?ignore$/.test(path) ? parentPath(path) : path);
  return changed.length === 0 || changed.some(reaches);
}
