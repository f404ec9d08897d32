/**
 * The rows of a CSV file or a worksheet, and their size limits.
 * @module
 */
import { tooLarge } from "../core/errors.ts";
import type { MarkdownWriter } from "./document.ts";
import { formatFileSubject, SPLIT_FILE_HINT } from "./errors.ts";

export interface Cell {
  /** The text that a spreadsheet displays. */
  text: string;
  /** Whether `text` may stand for a number or a date, as a CSV field may. */
  isUntyped?: boolean;
  /** The stored number or boolean, which `text` may round. A date has none. */
  value?: number | boolean;
  /** Whether `value` has no number format. */
  isUnformatted?: boolean;
  /** Whether an unformatted `value`, taken as a date, counts from 1904. */
  date1904?: boolean;
  /** The stored date, as `2027-03-02` or `2027-03-02 09:00:00`, without a time zone. */
  date?: string;
  /** The URL of the cell's hyperlink. */
  link?: string;
  /** Why the cell has no usable value, as a predicate: "is an error value". */
  problem?: string;
  /** Set in each cell of a merged range but the first, which is `cell`. Their own `text` is empty. */
  mergeOrigin?: { cell: Cell; row: number; column: number };
}

export interface TableRow {
  /** The row number that a spreadsheet shows, from 1. */
  number: number;
  /** From column A, without gaps. Rows differ in length. */
  cells: Cell[];
  /** Whether the row is hidden or filtered out. */
  isHidden?: boolean;
}

export interface FileTable {
  /** The worksheet's name. A CSV file has none. */
  name?: string;
  isHidden?: boolean;
  /** Parses the table, and returns its rows that are not blank. */
  readRows(): TableRow[];
  /** Writes a worksheet's comments, text boxes, and placeholders for its images and charts. */
  writeAnnotations?(writer: MarkdownWriter): void;
}

export const EMPTY_CELL: Cell = Object.freeze({ text: "" });
export const MAX_CELL_COUNT = 2_000_000;
export const DAY_SECONDS = 86_400;
/** The serial number of 9999-12-31 in the 1900 epoch. */
export const MAX_DATE_SERIAL = 2_958_465;

export const isBlankCell = (cell: Cell | undefined): boolean => !cell?.problem && !cell?.text.trim();

/** Returns a function that adds to the cell count of one file, and throws if that exceeds `MAX_CELL_COUNT`. */
export function createCellCounter(fileName: string): (count: number) => void {
  let total = 0;
  return (count) => {
    if ((total += count) <= MAX_CELL_COUNT) return;
    const message = `${formatFileSubject(fileName)} has more than ${MAX_CELL_COUNT} cells.`;
    throw tooLarge(message, SPLIT_FILE_HINT);
  };
}

/** Returns the letters of the column at the zero-based `index`. */
export const formatColumnLetters = (index: number): string =>
  (index < 26 ? "" : formatColumnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + index % 26);

/** Returns undefined if `serial` is no calendar date. The 1900 epoch has a day 60, 1900-02-29, that did not exist. */
export function formatSerialDate(serial: number, date1904: boolean): string | undefined {
  const seconds = Math.round((serial + (date1904 ? 1462 : 0)) * DAY_SECONDS);
  const day = Math.floor(seconds / DAY_SECONDS);
  if (serial < 0 || day < 1 || day === 60 || day > MAX_DATE_SERIAL) return;
  const iso = new Date(Date.UTC(1899, 11, day < 60 ? 31 : 30) + seconds * 1000).toISOString();
  return seconds % DAY_SECONDS === 0 ? iso.slice(0, 10) : iso.slice(0, 19).replace("T", " ");
}
