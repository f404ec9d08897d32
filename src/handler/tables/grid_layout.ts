/**
 * Finds the header and the data rows of a table that a person laid out in a grid.
 * @module
 */
import { ambiguous, invalid } from "../../core/errors.ts";
import { normalizeName } from "../matching.ts";
import { ExactSum } from "./decimals.ts";

/** A non-blank cell. */
export interface GridCell {
  text: string;
  number?: number;
  /** Whether `number` was parsed from text. */
  isText?: boolean;
  /** The local time of a date, as `YYYY-MM-DDTHH:mm:ss`. */
  dateTime?: string;
  /** Whether a formula computes it from other cells of its column. */
  isSummary?: boolean;
  /** Whether it is part of a merged area, and repeats the top left cell. */
  isRepeated?: boolean;
  /** Whether it is a formula whose result the API does not return. */
  isUnreadable?: boolean;
}

/** A non-blank row. */
export interface GridRow {
  /** The 1-based row number. */
  number: number;
  cells: (GridCell | undefined)[];
}

export interface ClassifiedRows {
  dataRows: GridRow[];
  /** Totals, subtotals, repeated headers and footnotes. */
  excludedRows: GridRow[];
  /** The data rows that may be a total or a footnote. */
  doubtfulRows: GridRow[];
}

/** A header below this many non-blank rows needs `header_row`. */
export const MAX_HEADER_SEARCH_ROWS = 30;
const CHINESE_TOTAL = /^(合计|总计|小计|共计|合計|總計|小計)(\(.*\))?(:.*)?$/;
const NOTE = /^((制表|填表|填报|审核|审批|导出|打印)(人|时间|日期)?|备注|注|说明|(数据)?来源|notes?|source):/;
/** A header has at least this share of the values of the widest row. A title or a subtitle has fewer. */
const MIN_HEADER_FILL = 0.6;
const TOTAL_WORDS = "合计|总计|小计|共计|汇总|累计|总和|总额|合計|總計|小計|(?:grand|sub-?)?totals?|sum";
const TOTAL_LABEL = new RegExp(`^(?:${TOTAL_WORDS})(?:\\(.*\\))?:?$`);
const POSSIBLE_TOTAL_LABEL = /[合总小共累總] ?[计計]|汇总|总和|总额|^平均|\b(?:sub)?totals?\b|^(?:sum|average)\b/i;

const listOwnCells = ({ cells }: GridRow): GridCell[] => cells.flatMap((cell) => cell && !cell.isRepeated ? cell : []);
const isLabel = ({ number, dateTime }: GridCell): boolean => number === undefined && dateTime === undefined;

/**
 * Returns the header: the row `rowNumber`, or else the first row that has all `columnNames`, or the first wide row. Of a
 * header that spans several rows with merged cells, it returns the last one. Row 0 is a header without names.
 */
export function findHeaderRow(rows: readonly GridRow[], columnNames: readonly string[], rowNumber?: number): GridRow {
  if (rowNumber === 0) return { number: 0, cells: [] };
  if (rowNumber !== undefined) {
    const row = rows.find(({ number }) => number === rowNumber);
    if (row) return row;
    throw invalid(
      `header_row ${rowNumber} is blank, or outside the range.`,
      "Pass the row that has the column names, or 0.",
    );
  }
  if (rows.length === 0) {
    throw invalid("The range has no values, so it has no header row.", "Check `sheet` and `range`.");
  }
  const candidates = rows.slice(0, MAX_HEADER_SEARCH_ROWS);
  const widths = candidates.map(({ cells }) => new Set(cells.flatMap((cell) => cell?.text ?? [])).size);
  const hasNames = ({ cells }: GridRow, index: number): boolean =>
    columnNames.length > 0 && widths[index] > 1 &&
    columnNames.every((name) => cells.some((cell) => cell && normalizeName(cell.text) === normalizeName(name)));
  const minWidth = Math.max(...widths) * MIN_HEADER_FILL;
  let index = candidates.findIndex(hasNames);
  if (index < 0) {
    index = widths.findIndex((width) => width >= minWidth);
    const { number, cells } = rows[index];
    if (cells.some((cell) => cell && !isLabel(cell))) {
      throw ambiguous(
        `Row ${number} has numbers or dates, so it can be the header or the first row of data.`,
        `Pass header_row ${number}, another row that has the column names, or 0 if there is no header.`,
      );
    }
  }
  const continuesHeader = (row?: GridRow): boolean =>
    row?.number === rows[index].number + 1 &&
    row.cells.some((cell, column) => cell?.isRepeated && cell.text === rows[index].cells[column]?.text);
  while (continuesHeader(rows[index + 1])) index++;
  return rows[index];
}

/** The sum of each column over some rows. */
class ColumnSums {
  rowCount = 0;
  readonly #sums: ExactSum[] = [];

  addRow({ cells }: GridRow): void {
    this.rowCount++;
    cells.forEach((cell, index) => {
      if (cell?.number !== undefined && !cell.isRepeated) (this.#sums[index] ??= new ExactSum()).add(cell.number);
    });
  }

  /** Returns, for each non-zero number of `row`, whether it equals its column's sum. */
  compareRow({ cells }: GridRow): boolean[] {
    return cells.flatMap((cell, index) => cell?.number ? cell.number === this.#sums[index]?.value : []);
  }

  isTotalRow(row: GridRow): boolean {
    return this.rowCount > 1 && this.compareRow(row).includes(true);
  }
}

/**
 * Separates the rows below `header` into data and totals. A row is a total if a formula summarizes its column, if its only
 * text is a word such as "Total", or if it has such a word or no text, and a number in it is the sum of the rows above.
 */
export function classifyRows(rows: readonly GridRow[], header: GridRow): ClassifiedRows {
  const result: ClassifiedRows = { dataRows: [], excludedRows: [], doubtfulRows: [] };
  const headerWidth = header.cells.filter(Boolean).length;
  const overallSums = new ColumnSums();
  let sectionSums = new ColumnSums();
  const isFootnote = (row: GridRow): boolean =>
    listOwnCells(row).length < headerWidth && NOTE.test(normalizeName(listOwnCells(row)[0]?.text ?? ""));
  const end = rows.findLastIndex((row) => !isFootnote(row)) + 1;
  for (const row of rows.slice(0, end)) {
    const cells = listOwnCells(row);
    const labels = cells.filter(isLabel).map(({ text }) => text);
    const hasSum = (): boolean => sectionSums.isTotalRow(row) || overallSums.isTotalRow(row);
    const isSparseLastRow = row === rows[end - 1] &&
      Boolean(result.dataRows.at(-1)?.cells.some((cell, index) => cell && !row.cells[index]));
    const isUnlabelled = isSparseLastRow && row.cells.every((cell) => !cell || cell.number !== undefined);
    const mayBeTotal = labels.some((label) => POSSIBLE_TOTAL_LABEL.test(label.replace(/(?<=\p{sc=Han})\s+/gu, "")));
    const hasTotalLabel = mayBeTotal && labels.some((label) => TOTAL_LABEL.test(normalizeName(label)));
    const isHeader = headerWidth > 1 && header.cells.every((cell, index) => cell?.text === row.cells[index]?.text);
    const hasOnlyLabel = cells.filter(({ number, text }) =>
      number === undefined && /[\p{L}\d]/u.test(text)
    ).length === 1;
    const isTotal = cells.some(({ isSummary }) => isSummary) ||
      (mayBeTotal && CHINESE_TOTAL.test(normalizeName(cells[0].text))) ||
      (hasTotalLabel && (hasOnlyLabel || sectionSums.compareRow(row).includes(true))) ||
      ((mayBeTotal || isUnlabelled) && hasSum());
    if (isHeader || isTotal) {
      result.excludedRows.push(row);
      if (isTotal) sectionSums = new ColumnSums();
      continue;
    }
    const isNote = headerWidth > 2 && cells.length === 1 && labels.length === 1;
    if (
      mayBeTotal || isNote ||
      (row === rows[end - 1] && hasSum() && (isSparseLastRow || !overallSums.compareRow(row).includes(false)))
    ) result.doubtfulRows.push(row);
    result.dataRows.push(row);
    overallSums.addRow(row);
    sectionSums.addRow(row);
  }
  return { ...result, excludedRows: result.excludedRows.concat(rows.slice(end)) };
}

const UNIT_NOTE =
  /单位\s*[:为]?\s*(?:人民币)?\s*[十百千万亿]+(?:[美港欧]?元|(?!\p{L}))|\([十百千万亿]+[美港欧]?元\)|\bin (?:thousands|millions|billions)\b/iu;

/** Returns a tip if one of `rows`, which are not data, declares a multiplier such as "单位：万元". */
export function findUnitNote(
  rows: readonly { number: number; cells: readonly ({ text: string } | undefined)[] }[],
): string | undefined {
  for (const { number, cells } of rows) {
    const note = UNIT_NOTE.exec(cells.map((cell) => cell?.text ?? "").join(" ").normalize("NFKC"))?.[0];
    if (note) {
      return `Row ${number} says "${
        note.replace(/\s+/g, " ")
      }", and the numbers were not multiplied by that unit. Tell the user.`;
    }
  }
}
