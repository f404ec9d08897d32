/**
 * Reads the worksheets of an xlsx file. A formula gives its cached result.
 * @module
 */
import { invalid } from "../core/errors.ts";
import { createMalformedFileError, formatFileSubject } from "./errors.ts";
import { type Cell, createCellCounter, EMPTY_CELL, type FileTable, isBlankCell, type TableRow } from "./table_model.ts";
import { writeAnnotations } from "./xlsx_annotations.ts";
import { createNumberConverter, type NumberConverter } from "./xlsx_numbers.ts";
import {
  findChild,
  findChildren,
  findTarget,
  readElements,
  readRelationships,
  readRootElement,
  type XmlElement,
} from "./xml.ts";
import type { ZipArchive } from "./zip.ts";

interface Workbook {
  archive: ZipArchive;
  sharedStrings: string[];
  convertNumber: NumberConverter;
  countCells: (count: number) => void;
}

/** `row` is from 1, and `column` from 0. */
interface Address {
  row: number;
  column: number;
}

const isTrue = (attribute: string | undefined): boolean => attribute === "1" || attribute === "true";

/** XML cannot contain control characters, so they are escaped as `_x000D_`. */
const unescapeText = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(parseInt(code, 16))).replace(/\r\n?/g, "\n");

/** Returns the text of a plain or rich string. Its phonetic runs, in `rPh`, are not displayed. */
function getStringText(element: XmlElement | undefined): string {
  const runs = [element, ...findChildren(element, "r")];
  return unescapeText(runs.map((run) => findChild(run, "t")?.text ?? "").join(""));
}

function parseAddress(reference: string, { archive }: Workbook): Address {
  const [, letters, digits] = /^\$?([A-Z]{1,3})\$?(\d{1,7})$/.exec(reference.toUpperCase()) ?? [];
  if (!letters) throw createMalformedFileError(archive.fileName, `"${reference}" is not a cell address.`);
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(digits), column: column - 1 };
}

function parseCell(element: XmlElement, { archive, sharedStrings, convertNumber }: Workbook): Cell {
  const { t: type = "n", s: styleIndex = 0, r: address } = element.attributes;
  if (type === "inlineStr" && findChild(element, "is")) return { text: getStringText(findChild(element, "is")) };
  const stored = findChild(element, "v")?.text;
  const formula = findChild(element, "f")?.text;
  // WPS stores an image in a cell as a formula.
  if (formula?.includes("DISPIMG(")) return { text: "[image]", problem: "is an image" };
  if (!stored) {
    const isUncalculated = formula !== undefined && (type !== "str" || stored === undefined);
    return isUncalculated ? { text: `=${formula}`, problem: "is a formula without a saved result" } : EMPTY_CELL;
  }
  if (type === "e") return { text: stored, problem: "is an error value" };
  if (type === "b") return { text: isTrue(stored) ? "TRUE" : "FALSE", value: isTrue(stored) };
  if (type === "d") {
    const text = stored.replace(/T00:00(:00(\.0+)?)?Z?$|(\.\d+)?Z?$/, "").replace("T", " ").trim();
    return { text, date: /^\d{4}-/.test(text) ? text : undefined };
  }
  if (type === "str" || type === "inlineStr") {
    const link = /^HYPERLINK\("([^"#][^"]*)"[,)]/i.exec(formula ?? "")?.[1];
    return { text: unescapeText(stored), link };
  }
  const number = Number(stored);
  if (type === "s" && sharedStrings[number] !== undefined) return { text: sharedStrings[number] };
  if (type === "n" && Number.isFinite(number)) return convertNumber(number, Number(styleIndex));
  throw createMalformedFileError(archive.fileName, `cell ${address} of type "${type}" has the value "${stored}".`);
}

function setCell({ cells }: TableRow, column: number, cell: Cell, { countCells }: Workbook): void {
  countCells(Math.max(column + 1 - cells.length, 1));
  while (cells.length < column) cells.push(EMPTY_CELL);
  cells[column] = cell;
}

/** The `r` attribute of a row or a cell is optional, and defaults to the next position. */
function parseRow(element: XmlElement, previousNumber: number, workbook: Workbook): TableRow {
  const row: TableRow = { number: Number(element.attributes.r) || previousNumber + 1, cells: [] };
  if (isTrue(element.attributes.hidden)) row.isHidden = true;
  let column = -1;
  for (const child of findChildren(element, "c")) {
    column = child.attributes.r ? parseAddress(child.attributes.r, workbook).column : column + 1;
    const cell = parseCell(child, workbook);
    if (cell.text !== "") setCell(row, column, cell, workbook);
  }
  return row;
}

/** Returns the index of the first of the sorted `rows` whose number is at least `number`. */
function findRowIndex(rows: readonly TableRow[], number: number): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle].number < number) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Yields each position of the range `reference` that is in one of `rows`. */
function* iterateRange(reference: string, rows: TableRow[], workbook: Workbook): Generator<[TableRow, number]> {
  const [start, end = start] = reference.split(":").map((address) => parseAddress(address, workbook));
  for (let index = findRowIndex(rows, start.row); rows[index]?.number <= end.row; index++) {
    for (let column = start.column; column <= end.column; column++) yield [rows[index], column];
    workbook.countCells(1);
  }
}

function applyMerge(reference: string, rows: TableRow[], workbook: Workbook): void {
  const origin = parseAddress(reference.split(":")[0], workbook);
  const firstRow = rows[findRowIndex(rows, origin.row)];
  const cell = firstRow?.number === origin.row && firstRow.cells[origin.column] || EMPTY_CELL;
  const coveredCell = { text: "", mergeOrigin: { cell, ...origin } };
  for (const [row, column] of iterateRange(reference, rows, workbook)) {
    if (row.number !== origin.row || column !== origin.column) setCell(row, column, coveredCell, workbook);
  }
}

function readWorksheet(path: string, workbook: Workbook): TableRow[] {
  const rows: TableRow[] = [];
  const ranges: XmlElement[] = [];
  let rowNumber = 0;
  for (const element of readElements(workbook.archive, path, ["row", "mergeCell", "hyperlink"])) {
    workbook.countCells(element.name === "row" ? 0 : 1);
    if (element.name !== "row") ranges.push(element);
    else {
      const row = parseRow(element, rowNumber, workbook);
      rowNumber = row.number;
      if (!row.cells.every(isBlankCell)) rows.push(row);
    }
  }
  rows.sort((left, right) => left.number - right.number);
  const relationships = readRelationships(workbook.archive, path);
  const { hyperlink: hyperlinks = [], mergeCell: merges = [] } = Object.groupBy(ranges, ({ name }) => name);
  for (const { attributes: { ref = "", location, "r:id": id = "" } } of hyperlinks) {
    // A hyperlink without a relationship refers to a cell of the workbook.
    const target = relationships.get(id)?.target;
    if (!target) continue;
    const link = location ? `${target}#${location}` : target;
    for (const [row, column] of iterateRange(ref, rows, workbook)) {
      if (isBlankCell(row.cells[column])) workbook.countCells(1);
      else setCell(row, column, { ...row.cells[column], link }, workbook);
    }
  }
  for (const { attributes } of merges) applyMerge(attributes.ref ?? "", rows, workbook);
  return rows.filter(({ cells }) => !cells.every(isBlankCell));
}

/** Returns the worksheets in tab order, without chart sheets. Throws if `archive` is not a workbook. */
export function readWorkbook(archive: ZipArchive): FileTable[] {
  const path = findTarget(readRelationships(archive, ""), "officeDocument");
  const [root] = path?.endsWith(".xml") ? readElements(archive, path, ["workbook"]) : [];
  if (!path || !root) {
    throw invalid(`${formatFileSubject(archive.fileName)} is not an xlsx workbook.`, "Pass an xlsx, CSV or TSV file.");
  }
  const relationships = readRelationships(archive, path);
  const [stringsPath, stylesPath] = ["sharedStrings", "styles"].map((type) => findTarget(relationships, type))
    .map((target) => target && archive.hasEntry(target) ? target : undefined);
  const countStrings = createCellCounter(archive.fileName);
  const workbook: Workbook = {
    archive,
    sharedStrings: Array.from(stringsPath ? readElements(archive, stringsPath, ["si"]) : [], (element) => {
      countStrings(1);
      return getStringText(element);
    }),
    convertNumber: createNumberConverter(
      stylesPath ? readRootElement(archive, stylesPath) : undefined,
      isTrue(findChild(root, "workbookPr")?.attributes.date1904),
    ),
    countCells: createCellCounter(archive.fileName),
  };
  return findChildren(findChild(root, "sheets"), "sheet").flatMap(({ attributes }): FileTable[] => {
    const { name = "", state = "visible", "r:id": id = "" } = attributes;
    const relationship = relationships.get(id);
    if (!relationship) throw createMalformedFileError(archive.fileName, `worksheet "${name}" has no part.`);
    // WPS adds a hidden worksheet for the images in cells.
    if (relationship.type !== "worksheet" || name.startsWith("WpsReserved_")) return [];
    return [{
      name,
      isHidden: state !== "visible",
      readRows: () => readWorksheet(relationship.target, workbook),
      writeAnnotations: (writer) => writeAnnotations(archive, relationship.target, writer),
    }];
  });
}
