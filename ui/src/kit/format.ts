/** "1,284". `toLocaleString` would make a formatter at each call, and load the locale's data, which takes 3 MB. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** For the same reason, the formatter is made when it is first needed. */
export function numberFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let formatter: Intl.NumberFormat | undefined;
  return (value) => {
    formatter ??= new Intl.NumberFormat("en-US", options);
    return formatter.format(value);
  };
}

const compact = numberFormat({ notation: "compact" });

/** "840", "1.2k", "31k", "1.5M". */
export function shortCount(count: number): string {
  return compact(count).replace("K", "k");
}

/** "1 file", "1,284 files". */
export function countOf(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return countOf(bytes, "byte");
  const units = ["KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), units.length);
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${units[power - 1]}`;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export function formatAge(time: number, now: number = Date.now()): string {
  const age = now - time;
  if (age < MINUTE) return "just now";
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  if (age < DAY) return `${countOf(Math.floor(age / HOUR), "hour")} ago`;
  if (age < 30 * DAY) return `${countOf(Math.floor(age / DAY), "day")} ago`;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** "8 s", "2 min 5 s", "3 h 20 min". */
export function formatElapsed(milliseconds: number): string {
  const whole = (unit: number, below: number): number => Math.floor((Math.max(0, milliseconds) % below) / unit);
  if (milliseconds < MINUTE) return `${whole(1000, MINUTE)} s`;
  if (milliseconds < HOUR) return `${whole(MINUTE, HOUR)} min ${whole(1000, MINUTE)} s`;
  return `${whole(HOUR, Infinity)} h ${whole(MINUTE, HOUR)} min`;
}

export function isAbsolute(path: string): boolean {
  return /^([A-Za-z]:)?[\\/]/.test(path);
}

/** The rest of an absolute path below a folder, with `/` between its names. Null when it lies elsewhere. */
export function pathBelow(folder: string, path: string): string | null {
  const start = withSlashes(folder).replace(/\/?$/, "/");
  const whole = withSlashes(path, folder);
  // On Windows, programs differ in the case in which they write a drive, a server and a folder.
  const folded = (text: string): string => (isOfWindows(folder) ? text.toLowerCase() : text);
  return folded(whole.slice(0, start.length)) === folded(start) ? whole.slice(start.length) : null;
}

/** The backend may run on another system than the page, so an absolute path itself tells. */
const isOfWindows = (path: string): boolean => /^([A-Za-z]:[\\/]|\\\\)/.test(path);

/** A backslash parts names on Windows alone. A relative path goes by the folder that it is `from`. */
export function withSlashes(path: string, from: string = path): string {
  return isOfWindows(from) ? path.replaceAll("\\", "/") : path;
}

export function baseName(path: string): string {
  return path.slice(withSlashes(path).lastIndexOf("/") + 1);
}

/** Empty for a path at the top of the workspace. */
export function parentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Where a path is once the file or folder `from` has become `to`. */
export function movedPath(path: string, from: string, to: string): string {
  return path === from || path.startsWith(`${from}/`) ? to + path.slice(from.length) : path;
}

/** A regular expression's source that matches this very text. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
