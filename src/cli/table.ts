import { sanitizeForTerminal } from "./invocation.ts";

const COLUMN_GAP = "  ";
/** Emoji and East Asian characters, which take two columns of a terminal. */
const WIDE_CHARACTER =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;
const ZERO_WIDTH_GRAPHEME = /^[\p{Cf}\p{Mark}]+$/u;
/** Text whose every code unit is a grapheme. It needs no segmentation, which is slow. */
const SIMPLE_TEXT = /^[ -~\u4e00-\u9fff\uff01-\uff5e]*$/;

let segmenter: Intl.Segmenter | undefined;

const splitGraphemes = (text: string): string[] =>
  Array.from((segmenter ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);

const getGraphemeWidth = (grapheme: string): number =>
  ZERO_WIDTH_GRAPHEME.test(grapheme) ? 0 : WIDE_CHARACTER.test(grapheme) ? 2 : 1;

export function getDisplayWidth(text: string): number {
  if (SIMPLE_TEXT.test(text)) return text.length + text.replace(/[ -~]+/g, "").length;
  return splitGraphemes(text).reduce((width, grapheme) => width + getGraphemeWidth(grapheme), 0);
}

/** Returns `text`, or a prefix of it and an ellipsis, in at most `maxWidth` terminal columns. */
export function truncateToWidth(text: string, maxWidth: number): string {
  if (getDisplayWidth(text) <= maxWidth) return text;
  let width = 0;
  return `${splitGraphemes(text).filter((grapheme) => (width += getGraphemeWidth(grapheme)) < maxWidth).join("")}…`;
}

/** Converts untrusted `text` to one line that is safe for a terminal. */
export const toTableCell = (text: string): string => sanitizeForTerminal(text.replace(/\s+/g, " "));

export function formatTableRow(cells: readonly string[], widths: readonly number[]): string {
  const padCell = (cell: string, column: number): string =>
    cell + " ".repeat(Math.max(widths[column] - getDisplayWidth(cell), 0));
  return cells.map(padCell).join(COLUMN_GAP).trimEnd();
}

/** Aligns `rows` in columns, one line for each row. Cells may contain untrusted text. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map(toTableCell));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => getDisplayWidth(row[column]))));
  return cells.map((row) => formatTableRow(row, widths)).join("\n");
}
