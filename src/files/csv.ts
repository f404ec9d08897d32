/**
 * Parses CSV and TSV text.
 * @module
 */
// @ts-ignore: papaparse has no type declarations, which is an error for tsc but not for Deno.
import Papa from "papaparse";
import { invalid } from "../core/errors.ts";
import { formatFileSubject } from "./errors.ts";
import { type Cell, createCellCounter, EMPTY_CELL, isBlankCell, type TableRow } from "./table_model.ts";
import { ERROR_VALUE, removeEscape } from "./writers/csv.ts";

interface ParsedRow {
  data: string[];
  errors: { message: string }[];
}

/** In order of precedence. Values often contain commas, and rarely tabs. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_CHARACTERS = 65_536;
const SAMPLE_ROW_COUNT = 100;
/** Excel's delimiter declaration. It is not a row. */
const DELIMITER_DECLARATION = /^"?sep=(.)"?[,;\t]*\n/i;
/** A model may save its answer with the code fence around it. */
const CODE_FENCE = /^```\w*\n|(?<=\n)```\s*$/g;

/**
 * Returns the delimiter that splits the most rows into one number of fields. papaparse's own detection is misled by a
 * title row, and by commas in the values of a tab-separated file.
 */
function detectDelimiter(text: string): string {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const candidates = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse(sample, { delimiter, newline: "\n", preview: SAMPLE_ROW_COUNT }) as {
      data: string[][];
    };
    const rows = data.filter((fields) => fields.some((field) => field.trim()));
    const groups = Map.groupBy(rows.filter(({ length }) => length > 1), ({ length }) => length);
    const [largestGroup = []] = [...groups.values()].sort((left, right) => right.length - left.length);
    // A delimiter in few rows is part of the values of a single column.
    const rowCount = [...groups.values()].flat().length * 3 >= rows.length ? largestGroup.length : 0;
    return { delimiter, rowCount, fieldCount: largestGroup[0]?.length ?? 0 };
  });
  const [best] = candidates.sort((left, right) => right.rowCount - left.rowCount || right.fieldCount - left.fieldCount);
  return best.rowCount > 0 ? best.delimiter : ",";
}

/** Exporters write `="001"`, `'001` or `'=text` so that a spreadsheet keeps the text. */
function parseField(field: string): Cell {
  if (field === "") return EMPTY_CELL;
  if (ERROR_VALUE.test(field)) return { text: field, problem: "is an error value" };
  const text = /^="((?:[^"]|"")*)"$/s.exec(field)?.[1].replaceAll('""', '"') ?? removeEscape(field);
  return text === undefined ? { text: field, isUntyped: true } : { text };
}

/** Returns the rows of `source` that are not blank. Throws if a quoted field is malformed. */
export function readCsv(source: string, fileName: string): TableRow[] {
  // papaparse accepts one kind of line ending in a file.
  const lines = source.replace(/\r\n?/g, "\n").replace(CODE_FENCE, "\n");
  const [declaration = "", declaredDelimiter] = DELIMITER_DECLARATION.exec(lines) ?? [];
  const text = lines.slice(declaration.length);
  const countCells = createCellCounter(fileName);
  const rows: TableRow[] = [];
  let number = 0;
  function addRow({ data, errors }: ParsedRow): void {
    number++;
    if (errors.length > 0) {
      throw invalid(
        `${formatFileSubject(fileName)} has malformed quotes in row ${number}: ${errors[0].message}.`,
        'Close each quoted field, and write a quote inside one as "".',
      );
    }
    countCells(data.length);
    const cells = data.map(parseField);
    if (!cells.every(isBlankCell)) rows.push({ number, cells });
  }
  Papa.parse(text, { delimiter: declaredDelimiter ?? detectDelimiter(text), newline: "\n", step: addRow });
  return rows;
}
