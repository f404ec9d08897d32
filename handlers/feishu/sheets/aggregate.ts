import { ambiguous, invalid } from "../../../src/core/errors.ts";
import { findCurrencySymbol } from "../../../src/files/table_values.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { normalizeText } from "../../../src/handler/matching.ts";
import { Aggregation, type GroupSample, listColumnNames } from "../../../src/handler/tables/aggregation.ts";
import type { TableColumn } from "../../../src/handler/tables/columns.ts";
import {
  classifyRows,
  findHeaderRow,
  findUnitNote,
  type GridCell,
  type GridRow,
} from "../../../src/handler/tables/grid_layout.ts";
import type { UnknownRecord } from "../../../src/utils/json.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Handler } from "../types.ts";
import { clampRange, formatCellAddress } from "./ranges.ts";
import { readGridRows } from "./table_cells.ts";
import { listColumns, type SheetColumn } from "./table_columns.ts";
import { filterGridRows } from "./table_filter.ts";

type Column = SheetColumn & TableColumn<GridRow>;

const MAX_LISTED = 20;

/** Formats the first of `items` as a list, with the number of the others. */
function formatList(items: readonly string[]): string {
  const omitted = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : "";
  return items.slice(0, MAX_LISTED).join(", ") + omitted;
}

function formatRow({ number, cells }: GridRow): string {
  const label = cells.flatMap((cell) => cell && cell.number === undefined ? cell.text : []).join(" ");
  return label ? `${number} ("${truncateText(label, 20)}")` : `${number}`;
}

/** Returns the value that names a cell's group. Text such as `007` or `1.10` stays text. */
const getGroupValue = ({ text, number }: GridCell, { isMostlyText }: SheetColumn): string | number =>
  !isMostlyText && `${number}` === text ? number! : text;

function toTableColumn(column: SheetColumn, rejectCell: (row: GridRow, column: SheetColumn) => void): Column {
  return {
    ...column,
    readValues({ cells }) {
      const cell = cells[column.index];
      if (!cell) return [];
      const { number, dateTime, isRepeated } = cell;
      const key = dateTime ?? normalizeText(cell.text);
      return [{ key, number, date: dateTime?.slice(0, 10), isRepeated }];
    },
    rejectValue: (row) => rejectCell(row, column),
  };
}

function formatGroup({ row, periods }: GroupSample<GridRow>, columns: readonly Column[]): UnknownRecord {
  return Object.fromEntries(columns.flatMap((column, index) => {
    const cell = row.cells[column.index];
    return cell ? [[column.name, periods[index]?.[0] ?? getGroupValue(cell, column)]] : [];
  }));
}

/** Marks the result as partial if `rows` have a formula whose results read as blank cells. */
function reportUnreadableCells(rows: readonly GridRow[], left: number, context: BaseHandlerContext): void {
  const addresses = rows.flatMap(({ number, cells }) =>
    cells.flatMap((cell, index) => cell?.isUnreadable ? formatCellAddress(number, left + index) : [])
  );
  if (addresses.length === 0) return;
  const message = `Feishu does not return the results of the array or IMPORTRANGE formulas in ${formatList(addresses)}`;
  context.partial(
    invalid(`${message}, so the cells that they fill are not counted.`, "Aggregate their source ranges."),
  );
}

/** Reports the numbers of `column` that are stored as text. Throws if they are in several currencies. */
function checkTextNumbers(rows: readonly GridRow[], { name, index }: SheetColumn, context: BaseHandlerContext): void {
  const texts = rows.flatMap(({ cells }) => cells[index]?.isText && !cells[index].isRepeated ? cells[index].text : []);
  if (texts.length === 0) return;
  const symbols = new Set(
    texts.flatMap((text) => findCurrencySymbol(text) ?? []),
  );
  if (symbols.size > 1) {
    throw ambiguous(
      `${name} has amounts in several currencies: ${[...symbols].join(", ")}.`,
      `Select one with \`where\`, such as "${name} contains ${[...symbols][0]}".`,
    );
  }
  context.tip(`${name}: numbers stored as text, such as "${truncateText(texts[0])}", were counted (${texts.length}).`);
}

export const aggregateRows: Handler<"sheets.aggregate_rows"> = async (args, context) => {
  const area = clampRange(args.sheet, args.range);
  const columnNames = listColumnNames(args);
  const allRows = await readGridRows(args.sheet, area, context);
  reportUnreadableCells(allRows, area.left, context);
  const header = findHeaderRow(allRows, columnNames, args.header_row);
  const bodyRows = allRows.filter(({ number }) => number > header.number);
  const { dataRows, excludedRows, doubtfulRows } = args.keep_totals
    ? { dataRows: bodyRows, excludedRows: [], doubtfulRows: [] }
    : classifyRows(bodyRows, header);
  const rejectedCells = new Map<string, string>();
  function rejectCell({ number, cells }: GridRow, { letter, index }: SheetColumn): void {
    rejectedCells.set(`${letter}${number}`, cells[index]!.text);
  }
  const columns = listColumns(header, dataRows, area.left).map((column) => toTableColumn(column, rejectCell));
  const aggregation = new Aggregation<GridRow, Column>(args, columns);
  const rows = await filterGridRows(dataRows, { ...args, columns, rejectCell }, context);
  for (const column of aggregation.numericColumns) checkTextNumbers(rows, column, context);
  for (const row of rows) aggregation.addRow(row);
  const { groups, ...totals } = await aggregation.getResult(
    (samples) => samples.map((sample) => formatGroup(sample, aggregation.groupColumns)),
    context,
  );

  const countedDoubtfulRows = [...new Set(doubtfulRows).intersection(new Set(rows))];
  if (countedDoubtfulRows.length > 0) {
    const list = formatList(countedDoubtfulRows.map(formatRow));
    context.tip(
      `These rows were counted, but may be totals or notes: ${list}. Exclude them with \`where\` or \`range\`.`,
    );
  }
  const unitNote = findUnitNote([...allRows.filter(({ number }) => number < header.number), ...excludedRows]);
  if (unitNote && aggregation.numericColumns.length > 0) context.tip(unitNote);
  if (excludedRows.length > 0) {
    context.tip("excluded_rows are totals, notes or repeated headers. `keep_totals` counts them.");
  }
  if (rejectedCells.size > 0) {
    context.tip("uncounted_cells are not the number or date that a measure or `where` needs.");
  }
  return {
    sheet: args.sheet.title,
    header_row: header.number,
    ...totals,
    excluded_rows: formatList(excludedRows.map(formatRow)),
    uncounted_cells: formatList(
      [...rejectedCells].map(([address, text]) => `${address} ("${truncateText(text, 20)}")`),
    ),
    groups,
  };
};
