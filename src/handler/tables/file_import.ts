/**
 * Maps the rows and columns of a CSV or xlsx file to a destination with named columns, and reports what it omits.
 * @module
 */
import { ambiguous, invalid, notFound, tooLarge } from "../../core/errors.ts";
import { formatFileSubject } from "../../files/errors.ts";
import { formatRowRanges } from "../../files/row_errors.ts";
import { findKnownHeader, findNonDataRows, getCell, listHeaderNames, selectHeader } from "./file_layout.ts";
import { findUnitNote } from "./grid_layout.ts";
import {
  type Cell,
  type FileTable,
  formatColumnLetters,
  isBlankCell,
  MAX_CELL_COUNT,
  type TableRow,
} from "../../files/table_model.ts";
import { readTables } from "../../files/tables.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { truncateText } from "../../utils/text.ts";
import type { BaseHandlerContext } from "../context.ts";
import { findByName, type NamedEntity, normalizeName, selectByName } from "../matching.ts";
import type { ApiTypes, PlanBuilder } from "../plan.ts";

/** The parameters that import tools share. */
export interface ImportOptions {
  worksheet?: string;
  header_row?: number;
  /** The destination of a column, by its name or letters. Null omits it. */
  columns?: UnknownRecord;
  skip_rows?: number[];
  keep_rows?: number[];
}

export interface ImportedColumn<Target> {
  /** The name in the header, or "" if it has none. */
  name: string;
  /** The zero-based position in the file. */
  index: number;
  /** The name, or else the letters. */
  label: string;
  /** One for each data row. */
  cells: Cell[];
  /** Undefined if the destination has no columns yet. */
  target?: Target;
}

export interface ImportedTable<Target> {
  rowNumbers: number[];
  columns: ImportedColumn<Target>[];
  /** The non-blank rows that are omitted, apart from the header, as ranges. */
  skippedRows?: string;
  skippedColumns: string[];
  worksheet?: string;
}

type TipContext = Pick<BaseHandlerContext, "tip">;
type LoadedTable = { name?: string; rows: TableRow[] };

export const MAX_IMPORT_MEGABYTES = 30;
const MAX_ROW_COUNT = 100_000;
const MAX_COLUMN_COUNT = 1000;

const quoteNames = (names: readonly (string | undefined)[]): string =>
  truncateText(names.map((name) => `"${truncateText(name ?? "")}"`).join(", "), 600);

const formatRows = (numbers: Iterable<number>): string => truncateText(formatRowRanges(numbers), 300);

const getRowNumber = ({ number }: TableRow): number => number;

/** Without `worksheet`, selects the only visible worksheet with rows, or the only one with a known column name. */
function selectTable(
  tables: readonly FileTable[],
  { worksheet, isKnownName }: { worksheet?: string; isKnownName: (name: string) => boolean },
  context: TipContext,
): LoadedTable {
  const loadTable = ({ name, readRows }: FileTable): LoadedTable => ({ name, rows: readRows() });
  if (worksheet !== undefined) {
    if (!tables[0]?.name) throw invalid("worksheet is set, but the file is not a workbook.", "Omit `worksheet`.");
    return loadTable(selectByName(worksheet, tables.map((table) => ({ ...table, id: table.name! })), "worksheet"));
  }
  const filledTables = tables.filter(({ isHidden }) => !isHidden).map(loadTable).filter(({ rows }) => rows.length > 0);
  const matches = filledTables.filter(({ rows }) => findKnownHeader(rows, isKnownName));
  if (filledTables.length > 1 && matches.length !== 1) {
    const candidates = filledTables.map(({ name, rows }) => ({ name, rows: rows.length }));
    throw ambiguous("The workbook has several worksheets with rows.", "Pass `worksheet`.", { candidates });
  }
  const omitted = [
    ...filledTables.filter((table) => table !== (matches[0] ?? filledTables[0])),
    ...tables.filter(({ isHidden }) => isHidden),
  ];
  if (omitted.length > 0) {
    context.tip(`These worksheets were not imported: ${quoteNames(omitted.map(({ name }) => name))}.`);
  }
  return matches[0] ?? filledTables[0] ?? { rows: [] };
}

/** Returns the entries of `columns` by column index. A header's name takes precedence over a column's letters. */
function resolveMapping(columns: UnknownRecord, names: readonly string[]): Map<number, string | null> {
  const entities = names.map((name, index) => ({ id: `\0${index}`, name, index }));
  return new Map(
    Object.entries(columns).flatMap(([key, target]) => {
      if (target !== null && typeof target !== "string") {
        throw invalid(`columns.${truncateText(key)} is not a name or null.`, 'Pass {"name in the file": "new name"}.');
      }
      const matches = findByName(key, entities);
      if (matches.length === 0) matches.push(...entities.filter(({ index }) => formatColumnLetters(index) === key));
      if (matches.length > 0) return matches.map(({ index }) => [index, target || null] as const);
      throw notFound(`columns has "${truncateText(key)}", which is not a column of the file.`, "Use a valid name.", {
        valid: names.filter(Boolean),
      });
    }),
  );
}

/** Sets the `target` of each of `columns`. Throws unless each has its own. */
function assignTargets<Target extends NamedEntity>(
  { columns, rowNumbers }: Pick<ImportedTable<Target>, "columns" | "rowNumbers">,
  mapping: ReadonlyMap<number, string | null>,
  targets: readonly Target[],
): void {
  const problems: string[] = [];
  for (const column of columns) {
    const name = mapping.get(column.index) ?? column.name;
    const matches = name ? findByName(name, targets) : [];
    const subject = `Column ${formatColumnLetters(column.index)}`;
    const duplicate = matches.length === 1 && columns.find(({ target }) => target === matches[0]);
    if (!name) {
      const rows = formatRowRanges(rowNumbers.filter((_, index) => !isBlankCell(column.cells[index])));
      problems.push(`${subject} has no name in the header, but has values in rows ${truncateText(rows, 200)}.`);
    } else if (matches.length !== 1) {
      problems.push(`${subject}, ${quoteNames([name])}, matches ${matches.length || "no"} columns of the destination.`);
    } else if (duplicate) {
      problems.push(`${subject} and column ${formatColumnLetters(duplicate.index)} both set "${matches[0].name}".`);
    } else column.target = matches[0];
  }
  if (problems.length === 0) return;
  throw invalid(
    problems.join("\n"),
    'Map each by name or letter in `columns`, or omit it: {"Cust.": "Customer", "F": null}. Pass `header_row` if these are not the column names.',
    { valid: targets.map(({ name }) => name).slice(0, 100) },
  );
}

function selectDataRows(
  rows: readonly TableRow[],
  header: TableRow,
  { skip_rows, keep_rows }: ImportOptions,
  context: TipContext,
): TableRow[] {
  const [skipped, kept] = [new Set(skip_rows), new Set(keep_rows)];
  const rowsBelow = rows.filter(({ number }) => number > header.number && !skipped.has(number));
  const detected = findNonDataRows(rowsBelow, header);
  const [excluded, doubtful] = [detected.excluded, detected.doubtful].map((numbers) =>
    new Set(numbers).difference(kept)
  );
  const dataRows = rowsBelow.filter(({ number }) => !excluded.has(number));
  const hiddenRows = dataRows.filter(({ isHidden }) => isHidden).map(getRowNumber);
  if (rows[0].number < header.number) {
    context.tip(`The header is row ${header.number}; the rows above it were skipped.`);
  }
  const unitNote = findUnitNote(rows.filter(({ number }) => number < header.number || excluded.has(number)));
  if (unitNote) context.tip(unitNote);
  if (excluded.size > 0) {
    context.tip(`Skipped as a total, note or repeated header: row ${formatRows(excluded)}. \`keep_rows\` imports one.`);
  }
  if (doubtful.size > 0) context.tip(`Included, but possibly a total or a note: row ${formatRows(doubtful)}.`);
  if (hiddenRows.length > 0) context.tip(`Hidden or filtered rows are included: ${formatRows(hiddenRows)}.`);
  return dataRows;
}

/**
 * Reads the data of `file` by column, without blank columns. Throws if a column has no counterpart in `targets`, unless
 * `options.columns` omits it or there are no `targets`.
 */
export async function importTable<Target extends NamedEntity>(
  file: File,
  options: ImportOptions & { targets: readonly Target[] },
  context: TipContext,
): Promise<ImportedTable<Target>> {
  const { targets, header_row, columns: requestedMapping = {} } = options;
  const knownNames = new Set(
    [...targets.map(({ name = "" }) => name), ...Object.keys(requestedMapping)].map(normalizeName),
  );
  const isKnownName = (name: string): boolean => knownNames.has(normalizeName(name));
  const { name: worksheet, rows } = selectTable(await readTables(file), { ...options, isKnownName }, context);
  const subject = formatFileSubject(file.name);
  if (rows.length === 0) throw invalid(`${subject} has no rows.`, "Check `file` and `worksheet`.");
  const header = header_row === undefined && findKnownHeader(rows, isKnownName) || selectHeader(rows, header_row);
  const dataRows = selectDataRows(rows, header, options, context);
  if (dataRows.length === 0) {
    throw invalid(
      `${subject} has no data below its header, row ${header.number}.`,
      "If it has no header, pass `header_row` 0.",
    );
  }
  const width = [header, ...dataRows].reduce(
    (width, { cells }) =>
      Math.max(width, cells.findLastIndex((cell) => !isBlankCell(cell.mergeOrigin?.cell ?? cell)) + 1),
    0,
  );
  if (dataRows.length > MAX_ROW_COUNT || width > MAX_COLUMN_COUNT || dataRows.length * width > MAX_CELL_COUNT) {
    throw tooLarge(
      `${subject} has ${dataRows.length} rows and ${width} columns; the maximum is ${MAX_ROW_COUNT} rows, ${MAX_COLUMN_COUNT} columns and ${MAX_CELL_COUNT} cells.`,
      "Ask the user to split it into smaller files.",
    );
  }
  const headerNames = listHeaderNames(header);
  const names = Array.from({ length: width }, (_, index) => headerNames[index] ?? "");
  const mapping = resolveMapping(requestedMapping, names);
  const { columns = [], skippedColumns = [] } = Object.groupBy(
    names.map((name, index): ImportedColumn<Target> => ({
      name: targets.length === 0 && mapping.get(index) || name,
      index,
      label: name || `column ${formatColumnLetters(index)}`,
      cells: dataRows.map((row) => getCell(row, index)),
    })).filter(({ name, cells }) => (name && targets.length === 0) || !cells.every(isBlankCell)),
    ({ index }) => mapping.get(index) === null ? "skippedColumns" : "columns",
  );
  if (columns.length === 0) throw invalid("columns omits every column that has values.", "Keep at least one column.");
  const rowNumbers = dataRows.map(getRowNumber);
  if (targets.length > 0) assignTargets({ columns, rowNumbers }, mapping, targets);
  const mergedColumns = columns.filter(({ index }) =>
    dataRows.some(({ cells }) => cells[index]?.mergeOrigin?.column === index)
  );
  if (mergedColumns.length > 0) {
    context.tip(`Each row of a merged cell has its value, in ${quoteNames(mergedColumns.map(({ label }) => label))}.`);
  }
  return {
    rowNumbers,
    columns,
    skippedRows: formatRows(new Set(rows.map(getRowNumber)).difference(new Set([header.number, ...rowNumbers]))) ||
      undefined,
    skippedColumns: skippedColumns.map(({ label }) => label),
    worksheet,
  };
}

/** Shows the source of an import and what it omits in the preview, and returns the latter for the result. */
export function reportImport(
  { worksheet, columns, skippedRows, skippedColumns }: ImportedTable<NamedEntity>,
  plan: Pick<PlanBuilder<ApiTypes, string, unknown>, "hide" | "show">,
): { skipped_rows?: string; skipped_columns?: string[] } {
  const mappings = columns.flatMap(({ label, target }) =>
    target && target.name !== label ? `${label} → ${target.name || target.id}` : []
  );
  plan.hide("worksheet", "columns", "skip_rows");
  if (mappings.length > 0) plan.show("column_mapping", mappings);
  if (worksheet) plan.show("source_worksheet", worksheet);
  if (skippedRows) plan.show("skipped_rows", skippedRows);
  if (skippedColumns.length > 0) plan.show("skipped_columns", skippedColumns);
  return { skipped_rows: skippedRows, skipped_columns: skippedColumns.length > 0 ? skippedColumns : undefined };
}
