export const FONT_SIZE = 12;
/** As a multiple of the font's own, which is 16 pixels. */
export const LINE_HEIGHT = 1.125;

const CELL = { width: FONT_SIZE * 0.6, height: 16 * LINE_HEIGHT };
/** The padding, and the scroll bar. */
const MARGIN = { width: 26, height: 10 };

/** About what fits, before there is a screen to measure. A shell that starts much wider garbles its first prompt. */
export function guessSize(room: Element | null): { columns?: number; rows?: number } {
  const columns = Math.floor(((room?.clientWidth ?? 0) - MARGIN.width) / CELL.width);
  const rows = Math.floor(((room?.clientHeight ?? 0) - MARGIN.height) / CELL.height);
  return { columns: columns > 1 ? columns : undefined, rows: rows > 1 ? rows : undefined };
}
