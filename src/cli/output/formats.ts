/**
 * Writes a list's items to standard output in each output format, one page at a time.
 * @module
 */
import process from "node:process";
import { isRecord, type UnknownRecord } from "../../utils/json.ts";
import { type OutputFormat, sanitizeForTerminal } from "../invocation.ts";
import { formatTableRow, getDisplayWidth, toTableCell, truncateToWidth } from "../table.ts";
import type { OutputCell } from "../../files/writers/cell.ts";
import { CsvEncoder } from "../../files/writers/csv.ts";
import { PageSpool } from "./spool.ts";
import { writeOutput } from "./stdout.ts";

/** On a terminal, a longer cell is truncated. */
const MAX_TERMINAL_COLUMN_WIDTH = 60;
/** Elsewhere, a longer cell is complete but overflows its column, so that it does not pad every other row. */
const MAX_COLUMN_WIDTH = 200;

export interface ItemWriter {
  write(items: unknown[]): Promise<void>;
  /** `trailer` has the list's other fields, which only `json` includes. */
  end(trailer: UnknownRecord): Promise<void>;
}

/** A row's cells, by column name. */
type Row = [column: string, value: unknown][];

const joinLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");

/** On a terminal, escapes the control characters that `JSON.stringify` does not. The parsed value is unchanged. */
export function escapeJson(json: string): string {
  if (!process.stdout.isTTY) return json;
  return json.replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const formatJson = (value: unknown): string => escapeJson(JSON.stringify(value));

/**
 * Gives each property of a nested object a column, as `owner.name`. A Base row's `fields` have no prefix, and a
 * spreadsheet row's `cells` are numbered from 1.
 */
function flattenItem(item: unknown): Row {
  if (!isRecord(item)) return [["value", item]];
  return Object.entries(item).flatMap(([key, value]): Row => {
    if (key === "cells" && Array.isArray(value)) return value.map((cell, index) => [`cells.${index + 1}`, cell]);
    if (!isRecord(value)) return value === undefined ? [] : [[key, value]];
    const getColumn = (name: string): string =>
      key === "fields" && !Object.hasOwn(item, name) ? name : `${key}.${name}`;
    return Object.entries(value).filter(([, cell]) => cell !== undefined).map((
      [name, cell],
    ) => [getColumn(name), cell]);
  });
}

/** Formats a value for a person: a list is comma-separated, and a user or a chat is its name. */
function summarizeValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(summarizeValue).join(", ");
  if (!isRecord(value)) return String(value ?? "");
  return typeof value.name === "string" ? value.name : JSON.stringify(value);
}

function createJsonWriter(): ItemWriter {
  const opening = '{"items":[';
  let hasItems = false;
  return {
    async write(items) {
      if (items.length === 0) return;
      await writeOutput((hasItems ? "," : opening) + items.map(formatJson).join(","));
      hasItems = true;
    },
    end: (trailer) => writeOutput(`${hasItems ? "" : opening}],${formatJson(trailer).slice(1)}\n`),
  };
}

const createNdjsonWriter = (): ItemWriter => ({
  write: (items) => writeOutput(joinLines(items.map(formatJson))),
  end: () => Promise.resolve(),
});

/**
 * Creates a writer whose header needs every row, because items omit their empty fields. The first pass converts and
 * spools the cells, and the second prints them.
 */
function createGridWriter<Cell>(
  convertCell: (value: unknown, column: string) => Cell,
  formatRow: (cells: (Cell | undefined)[], columns: string[]) => string,
): ItemWriter {
  const columnIndexes = new Map<string, number>();
  const spool = new PageSpool<Cell[][]>();
  function toCells(item: unknown): Cell[] {
    const cells: Cell[] = [];
    for (const [column, value] of flattenItem(item)) {
      cells[columnIndexes.getOrInsert(column, columnIndexes.size)] = convertCell(value, column);
    }
    return cells;
  }
  return {
    write: (items) => spool.add(items.map(toCells)),
    async end() {
      const columns = [...columnIndexes.keys()];
      if (columns.length > 0) {
        await writeOutput(joinLines([formatRow(columns.map((column) => convertCell(column, column)), columns)]));
      }
      for await (const rows of spool.drain()) {
        await writeOutput(joinLines(rows.map((row) => formatRow(columns.map((_, index) => row[index]), columns))));
      }
    },
  };
}

function toCsvCell(value: unknown): OutputCell {
  if (value === null) return undefined;
  return typeof value === "object" ? JSON.stringify(value) : value as OutputCell;
}

function createCsvWriter(): ItemWriter {
  const encoder = new CsvEncoder();
  const { write, end } = createGridWriter((value) => value, (cells) => {
    const line = encoder.encodeRow(cells.map(toCsvCell));
    return process.stdout.isTTY ? sanitizeForTerminal(line) : line;
  });
  return {
    write,
    async end(trailer) {
      await end(trailer);
      encoder.listWarnings("--format ndjson").forEach((warning) => console.error(warning));
    },
  };
}

function createTableWriter(): ItemWriter {
  const widths = new Map<string, number>();
  function convertCell(value: unknown, column: string): string {
    const text = toTableCell(summarizeValue(value));
    const cell = process.stdout.isTTY ? truncateToWidth(text, MAX_TERMINAL_COLUMN_WIDTH) : text;
    widths.set(column, Math.max(widths.get(column) ?? 0, Math.min(getDisplayWidth(cell), MAX_COLUMN_WIDTH)));
    return cell;
  }
  return createGridWriter(
    convertCell,
    (cells, columns) => formatTableRow(cells.map((cell) => cell ?? ""), columns.map((column) => widths.get(column)!)),
  );
}

const WRITER_FACTORIES: Record<OutputFormat, () => ItemWriter> = {
  json: createJsonWriter,
  ndjson: createNdjsonWriter,
  csv: createCsvWriter,
  table: createTableWriter,
};

export const createItemWriter = (format: OutputFormat): ItemWriter => WRITER_FACTORIES[format]();

/** Formats a result that is not a list as one field per line. A multi-line value keeps its line breaks. */
export function formatFieldTable(data: UnknownRecord): string {
  const fields = flattenItem(data).map(([name, value]) => [toTableCell(name), summarizeValue(value)]);
  const nameWidth = Math.max(0, ...fields.map(([name]) => getDisplayWidth(name)));
  return joinLines(
    fields.flatMap(([name, text]) =>
      text.replaceAll("\t", "    ").split(/\r?\n/).map((line, index) =>
        formatTableRow([index === 0 ? name : "", sanitizeForTerminal(line)], [nameWidth, 0])
      )
    ),
  );
}
