let flush: (() => Promise<void>) | null = null;

/** The editor says how its unsaved text is sent. */
export function registerBufferFlush(send: () => Promise<void>): void {
  flush = send;
}

/** Sends the editor's unsaved text to Belay now. Undo and Redo merge into it, so they wait for this. */
export async function flushBuffers(): Promise<void> {
  await flush?.();
}
