/**
 * Names and types the columns below a sheet's header.
 * @module
 */
import { normalizeName } from "../../../src/handler/matching.ts";
import type { GridRow } from "../../../src/handler/tables/grid_layout.ts";
import { formatColumn } from "./ranges.ts";

export interface SheetColumn {
  /** The column letter, unless that is the name of a column. */
  id: string;
  name: string;
  letter: string;
  /** The index in a row's `cells`. */
  index: number;
  /** `number` or `date` if any cell is one, whichever is more frequent. `unknown` if the column is blank. */
  valueType: "number" | "date" | "other" | "unknown";
  /** Whether most cells are neither numbers nor dates, or some are identifiers such as `007`. */
  isMostlyText: boolean;
}

function inferType(rows: readonly GridRow[], index: number): Pick<SheetColumn, "valueType" | "isMostlyText"> {
  const cells = rows.flatMap((row) => row.cells[index] ?? []).filter(({ isUnreadable }) => !isUnreadable);
  const numberCount = cells.filter(({ number }) => number !== undefined).length;
  const dateCount = cells.filter(({ dateTime }) => dateTime).length;
  const valueType = dateCount > numberCount
    ? "date"
    : numberCount > 0
    ? "number"
    : cells.length > 0
    ? "other"
    : "unknown";
  const hasIdentifier = cells.some(({ isText, text }) => isText && /^0\d/.test(text));
  return { valueType, isMostlyText: hasIdentifier || Math.max(numberCount, dateCount) * 2 < cells.length };
}

/** Returns the columns. One with a blank header is named by its letter, and one with a repeated name `Name (C)`. */
export function listColumns(header: GridRow, rows: readonly GridRow[], left: number): SheetColumn[] {
  const length = rows.reduce((width, { cells }) => Math.max(width, cells.length), header.cells.length);
  const titles = Array.from({ length }, (_, index) => header.cells[index]?.text.replace(/\s+/g, " ") ?? "");
  const titlesByKey = Map.groupBy(titles, normalizeName);
  return titles.map((title, index) => {
    const letter = formatColumn(left + index);
    const isLetterTaken = titlesByKey.has(normalizeName(letter));
    const isUnique = title ? titlesByKey.get(normalizeName(title))!.length === 1 : !isLetterTaken;
    const name = isUnique ? title || letter : `${title} (${letter})`.trim();
    return { id: isLetterTaken ? name : letter, name, letter, index, ...inferType(rows, index) };
  });
}
