import { call, toWireError, type WireError } from "../../../api";
import { coalesce } from "../../../kit/coalesce";
import { type Follower, followOutput } from "../../../kit/followOutput";
import { showError } from "../../../kit/toast";
import type { Screen } from "../screen/Screen";
import { inputQueue } from "./inputQueue";

/** A terminal may be closed with a call on its way. */
function report(thrown: unknown): void {
  if (toWireError(thrown).code !== "not_found") showError(thrown);
}

/** Joins a screen to a terminal. With `replay`, what the terminal holds by now has been on a screen before. */
export function attach(
  screen: Screen,
  terminal: string,
  replay: boolean,
  failed: (error: WireError | null) => void,
): Follower {
  let replaying = replay;
  let lostItsStart = false;

  const type = inputQueue((text) => call("terminals.write", { terminal, text }), report);
  // Replayed output holds queries that were answered long ago, and every answer begins with Escape.
  screen.terminal.onData((text) => (replaying && text.startsWith("\x1b")) || type(text));
  // The oldest kind of mouse report. Beyond column 95 it is not text, and cannot be sent.
  screen.terminal.onBinary((text) => /[\x80-\xff]/.test(text) || type(text));

  let redraw = false;
  const sendSize = coalesce(async () => {
    const { cols: columns, rows } = screen.terminal;
    // A full-screen program draws everything again only when its size changes.
    const heights = redraw ? [rows + 1, rows] : [rows];
    redraw = false;
    for (const height of heights) await call("terminals.resize", { terminal, columns, rows: height }).catch(report);
  });
  screen.terminal.onResize(sendSize);
  sendSize();

  return followOutput(
    { terminal },
    {
      async write(bytes, { skipped, more }) {
        lostItsStart ||= replaying && skipped > 0;
        await screen.write(bytes, skipped);
        if (more || !replaying) return;
        replaying = false;
        redraw = lostItsStart;
        if (redraw) sendSize();
      },
      failed: (error) => failed(error?.code === "not_found" ? null : error),
    },
  );
}
