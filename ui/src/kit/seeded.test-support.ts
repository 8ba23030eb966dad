export interface Random {
  below(limit: number): number;
  pick<Item>(items: readonly Item[]): Item;
  /** Up to `most` of the pieces, joined. */
  text(pieces: readonly string[], most: number): string;
}

/** The same seed gives the same values, so a failure can be run again. */
export function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  function below(limit: number): number {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  }
  const pick = <Item>(items: readonly Item[]): Item => items[below(items.length)] as Item;
  const text: Random["text"] = (pieces, most) => Array.from({ length: below(most + 1) }, () => pick(pieces)).join("");
  return { below, pick, text };
}
