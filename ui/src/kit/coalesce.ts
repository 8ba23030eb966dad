/** Runs the work one at a time. Any number of requests during a run lead to one more run after it. */
export function coalesce(work: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  async function run(): Promise<void> {
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = false;
    }
  }
  return () => {
    wanted = true;
    if (!running) void run();
  };
}
