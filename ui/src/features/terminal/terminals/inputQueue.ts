import { coalesce } from "../../../kit/coalesce";

/** In UTF-16 code units. */
const MOST_AT_ONCE = 32 * 1024;

/** Sends typed text in order: one call at a time, each with all that was typed during the one before. */
export function inputQueue(
  send: (text: string) => Promise<unknown>,
  failed: (thrown: unknown) => void,
): (text: string) => void {
  let waiting = "";
  const drain = coalesce(async () => {
    while (waiting !== "") {
      const splitsPair = /[\ud800-\udbff]/.test(waiting.charAt(MOST_AT_ONCE - 1));
      const text = waiting.slice(0, splitsPair ? MOST_AT_ONCE + 1 : MOST_AT_ONCE);
      waiting = waiting.slice(text.length);
      try {
        await send(text);
      } catch (thrown) {
        // The end of a command must not run without its beginning.
        waiting = "";
        failed(thrown);
      }
    }
  });
  return (text) => {
    waiting += text;
    drain();
  };
}
