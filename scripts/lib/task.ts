/** A failure whose message names the cause and the next step, so it is shown without a stack. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly status = 1,
  ) {
    super(message);
  }
}

interface Task {
  /** Gives the exit status. */
  main(args: string[]): Promise<number>;
}

export async function runTask(name: string, args: string[]): Promise<void> {
  const task: Task = await import(`../${name}.ts`);
  try {
    process.exitCode = await task.main(args);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = error.status;
  }
}

/** Progress goes to standard error, which leaves standard output to results. */
export function announce(step: string): void {
  console.error(process.stderr.isTTY && !process.env.NO_COLOR ? `\x1b[1m==> ${step}\x1b[0m` : `==> ${step}`);
}

/** The entries that the user named, in their own order, or all when none was named. */
export function select<Entry extends { name: string }>(entries: Entry[], names: string[]): Entry[] {
  const known = entries.map((entry) => entry.name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Problem(`There is no "${unknown}". Choose from: ${known.join(", ")}.`, 2);
  return entries.filter((entry) => names.length === 0 || names.includes(entry.name));
}
