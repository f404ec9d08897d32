/**
 * Keeps the formulas of appended rows on their own rows, when another write has taken the rows that they were meant for.
 * @module
 */
import { type Area, parseRange } from "./ranges.ts";
import { getFormula, mapCells, type Matrix } from "./snapshot.ts";

/** The rows that an append was planned to fill. */
export type RowSpan = Pick<Area, "top" | "bottom">;

const CELL = String.raw`\$?[A-Z]{1,3}\$?[1-9]\d{0,6}`;
/** Matches quoted text, or else captures a cell or range reference that has no sheet name. */
const TOKEN = new RegExp(
  String.raw`"[^"]*"|'[^']*'|(?<![\p{L}\d_!$:.])(${CELL}(?::${CELL})?)(?![\p{L}\d_(!])`,
  "giu",
);

const listReferences = (value: unknown): Area[] =>
  [...getFormula(value)?.matchAll(TOKEN) ?? []].flatMap(([, reference]) =>
    reference ? parseRange(reference) as Area : []
  );

/**
 * Whether the formulas of `rows` refer to those rows themselves, if they fill `span` from column A. A circular reference
 * or a reference to one later row shows that the caller expects another position, as for the second append of a batch.
 */
export function refersToOwnRows(rows: Matrix, span: RowSpan): boolean {
  let hasOwnReference = false;
  for (const [rowIndex, values] of rows.entries()) {
    const row = span.top + rowIndex;
    for (const [columnIndex, value] of values.entries()) {
      for (const { top, left, bottom, right } of listReferences(value)) {
        const isCircular = top <= row && row <= bottom && left <= columnIndex + 1 && columnIndex < right;
        if (isCircular || (top === bottom && top > row)) return false;
        hasOwnReference ||= span.top <= bottom && bottom <= span.bottom;
      }
    }
  }
  return hasOwnReference;
}

/** Adds `offset` to each row number in `span` that a formula refers to, as inserting rows above them would. */
export function shiftFormulas(rows: Matrix, span: RowSpan | undefined, offset: number): Matrix {
  if (!span || offset === 0) return rows;
  const shiftRow = (digits: string): string =>
    span.top <= Number(digits) && Number(digits) <= span.bottom ? String(Number(digits) + offset) : digits;
  return mapCells(rows, (value) => {
    const text = getFormula(value)?.replace(TOKEN, (token, reference) => reference?.replace(/\d+/g, shiftRow) ?? token);
    return text ? { type: "formula", text } : value;
  });
}
