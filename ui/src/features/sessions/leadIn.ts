const DOUBLE_WIDTH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/u;

/**
 * What stays before a match in a row of about `room` characters. It gets what the match and its sequel leave, from
 * two to three fifths, so that the match is still in sight. A cut falls between words where there is one.
 */
export function leadIn(before: string, rest: string, room: number): string {
  const characters = [...before.trimStart()];
  const width = Math.max(room * 0.4, Math.min(room * 0.6, room - rest.length));
  const share = Math.floor(DOUBLE_WIDTH.test(before) ? width / 2 : width);
  if (characters.length <= share) return characters.join("");
  // The first of these makes way for the ellipsis.
  const kept = characters.slice(-share);
  return `…${kept.slice(Math.max(0, kept.slice(0, -1).indexOf(" ")) + 1).join("")}`;
}
