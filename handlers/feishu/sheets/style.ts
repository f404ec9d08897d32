import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Handler } from "../types.ts";
import { clampRange, countCells, formatApiRange, formatArea, splitIntoTiles } from "./ranges.ts";

/** A cell style in the tools' input and output format. */
export interface Style {
  background?: string;
  color?: string;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  strikethrough?: boolean;
}

export const UNDERLINE = 1;
export const STRIKETHROUGH = 2;

export function parseHexColor(input: string): string {
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(input.normalize("NFKC").trim())?.[1].toLowerCase();
  if (!digits) throw invalid(`"${truncateText(input)}" is not a color.`, "Write it as #rrggbb.");
  return `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
}

export const buildFont = ({ bold, italic }: Style): Pick<Style, "bold" | "italic"> | undefined =>
  (bold ?? italic) === undefined ? undefined : { bold, italic };

export function getDecorationFlags({ underline, strikethrough }: Style): number | undefined {
  if ((underline ?? strikethrough) !== undefined) {
    return (underline ? UNDERLINE : 0) | (strikethrough ? STRIKETHROUGH : 0);
  }
}

export const formatRange: Handler<"sheets.format_range"> = ({ sheet, range, ...options }, { plan, tip }) => {
  const area = clampRange(sheet, range);
  // One API field holds both, and the current style cannot be read.
  if ((options.underline === undefined) !== (options.strikethrough === undefined)) {
    tip("Feishu sets underline and strikethrough together, so the one that is not passed is turned off.");
  }
  const style = {
    font: buildFont(options),
    textDecoration: getDecorationFlags(options),
    foreColor: options.color,
    backColor: options.background,
    hAlign: options.align,
    formatter: options.number_format,
  };
  plan.lock(sheet.spreadsheet_token, []);
  for (const tile of splitIntoTiles(area)) {
    const data = [{ ranges: [formatApiRange(sheet, tile)], style }];
    plan.add("sheets.v2.style.batchUpdate", { path: sheet, body: { data } }, {
      count: { formatted_cells: countCells(tile) },
      interruptible: true,
    });
  }
  return { sheet: sheet.title, range: formatArea(area) };
};
