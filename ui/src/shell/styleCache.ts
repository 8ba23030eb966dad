import { betweenKeys } from "../kit/betweenKeys";

/** Ten to fifty rounds in the chat, by their length. They leave about 2 MB in the cache. */
const CHANGES = 1500;
/** Every element is styled again afterwards, which takes two frames. So it is seldom done, and not while a wheel turns. */
const LEAST_GAP_MS = 3000;
const AFTER_WHEEL_MS = 300;

/**
 * WebKit caches a style for each element that has declarations of its own, as every icon and every row of a virtual list
 * has, and keeps it when the element is gone. A change to any style sheet empties that cache.
 */
export function boundStyleCache(): void {
  if (!navigator.vendor.startsWith("Apple")) return;
  const { sheet } = document.head.appendChild(document.createElement("style"));
  let [changes, notBefore] = [0, 0];
  const empty = (): void => sheet?.deleteRule(sheet.insertRule(":root {}"));
  function postpone(): void {
    notBefore = Math.max(notBefore, performance.now() + AFTER_WHEEL_MS);
  }
  addEventListener("wheel", postpone, { capture: true, passive: true });
  new MutationObserver((records) => {
    changes += records.length;
    if (changes < CHANGES || performance.now() < notBefore) return;
    [changes, notBefore] = [0, performance.now() + LEAST_GAP_MS];
    betweenKeys(empty);
  }).observe(document.body, { childList: true, subtree: true });
}
