import { call, type OutputPiece, onNotice, toWireError, type WireError } from "../api";
import { coalesce } from "./coalesce";

export type OutputSource = { terminal: string } | { pid: number };

export interface OutputSink {
  /** The next read waits for this, so a flood comes no faster than it is shown. */
  write(bytes: Uint8Array, piece: Pick<OutputPiece, "skipped" | "more">): void | Promise<void>;
  /** Null once reading works again. */
  failed(error: WireError | null): void;
}

export interface Follower {
  retry(): void;
  stop(): void;
}

function decode(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Gives the sink all that is held of a job's or terminal's output, and then what comes. */
export function followOutput(source: OutputSource, sink: OutputSink): Follower {
  const name = "pid" in source ? String(source.pid) : source.terminal;
  let from: number | undefined;
  let stopped = false;
  let failing = false;

  const catchUp = coalesce(async () => {
    try {
      for (let more = true; more && !stopped; ) {
        const piece = await ("pid" in source
          ? call("jobs.read", { ...source, from })
          : call("terminals.read", { ...source, from }));
        if (stopped) return;
        if (failing) sink.failed(null);
        failing = false;
        ({ next: from, more } = piece);
        await sink.write(decode(piece.data), piece);
      }
    } catch (thrown) {
      failing = true;
      if (!stopped) sink.failed(toWireError(thrown));
    }
  });

  const unsubscribe = onNotice((notice) => {
    if (notice.type === "lagged" || (notice.type === "output" && notice.source === name)) catchUp();
  });
  catchUp();
  return {
    retry: catchUp,
    stop() {
      stopped = true;
      unsubscribe();
    },
  };
}
