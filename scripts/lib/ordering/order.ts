/** The functions that each program has run, by its path. */
export type Trace = Map<string, Set<string>>;

/** Reads a profile of callgrind's, written with no name compressed, into a trace. */
export function addProfile(trace: Trace, profile: string): void {
  let functions = new Set<string>();
  for (const line of profile.split("\n")) {
    if (line.startsWith("ob=")) {
      functions = trace.get(line.slice(3)) ?? new Set();
      trace.set(line.slice(3), functions);
    } else if (line.startsWith("fn=")) functions.add(line.slice(3));
  }
}

/**
 * The first use's functions come first, then those that the second adds, and so on. Within each of these groups, what the next
 * use needs too comes last, so that it lies beside the rest of that use.
 */
export function inOrderOfUse(uses: Set<string>[]): string[] {
  const ordered = new Set<string>();
  for (const [index, use] of uses.entries()) {
    const isShared = (name: string): number => Number(uses[index + 1]?.has(name) ?? false);
    for (const name of [...use].sort().sort((one, other) => isShared(one) - isShared(other))) ordered.add(name);
  }
  return [...ordered];
}
