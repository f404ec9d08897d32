/**
 * Finds the cells that a write changes. A cell is unchanged if its input is what `read_range` prints for it.
 * @module
 */
import { ambiguous, invalid } from "../../../src/core/errors.ts";
import { type CurrentCell, encodeEdit } from "./cell_edit.ts";
import { decodeCell, encodeCell, type EncodedCell, isNumeral, type ParseOptions } from "./cells.ts";
import { listMentionTexts } from "./mention_input.ts";
import { type Area, formatArea, formatCellAddress, isOverlapping } from "./ranges.ts";
import { formatCellList } from "./restore.ts";
import {
  fetchCells,
  fetchDisplayedCells,
  fetchRenderedCells,
  getBoundingArea,
  getFormula,
  isSameValue,
  listCells,
  mapCells,
  type Matrix,
  type Origin,
  type SnapshotContext,
} from "./snapshot.ts";

export type DiffOptions = ParseOptions & { overwrite?: boolean };

/**
 * How an input matches its cell: as the stored value, as a formula's result, as formatted text, as a number that the
 * format rounds, or as a value that a parse option would convert to another type.
 */
type Match = "value" | "result" | "formatted" | "rounded" | "convertible";

/** Returns the current state of each cell that `mask` includes. */
export async function fetchCurrentCells(
  origin: Origin,
  mask: Matrix,
  context: SnapshotContext,
): Promise<Matrix<CurrentCell>> {
  const storedCells = await fetchCells(origin, mask, context);
  // Text prints as it is stored.
  const [evaluated, displayed] = listCells(storedCells).every((value) => typeof value === "string")
    ? [storedCells as Matrix<string>, storedCells as Matrix<string>]
    : await Promise.all([
      fetchRenderedCells({ ...origin, renderOption: "UnformattedValue" }, mask, context),
      fetchDisplayedCells(origin, mask, context),
    ]);
  return mapCells(storedCells, (stored, row, column) => ({
    address: formatCellAddress(origin.top + row, origin.left + column),
    stored,
    evaluated: evaluated[row][column]!,
    displayed: displayed[row][column]!,
  }));
}

/** Returns null if `input` is an edit. */
function matchCell(input: unknown, { stored, evaluated, displayed }: CurrentCell, options: ParseOptions): Match | null {
  const { value } = encodeCell(input, options);
  if (isSameValue(value, stored)) {
    return options.mentions && typeof stored === "string" && listMentionTexts(stored).length > 0
      ? "convertible"
      : "value";
  }
  // The schema declares cells as strings, so a client may send a printed number as one.
  const isPrintedAs = (printed: unknown): boolean => input === printed || input === String(printed);
  const formula = getFormula(stored);
  if (isPrintedAs(formula ?? decodeCell(stored)) || (!formula && isPrintedAs(evaluated))) {
    const isParsedDifferently = typeof value !== typeof encodeCell(input, {}).value;
    const isConvertible = typeof stored === "string"
      ? isParsedDifferently
      : isParsedDifferently && typeof evaluated === "number";
    return isConvertible ? "convertible" : "value";
  }
  if (isPrintedAs(evaluated)) return "result";
  if (input !== displayed) return null;
  return typeof evaluated === "number" && isNumeral(displayed) ? "rounded" : "formatted";
}

/** Throws if a number equals its cell's rounded text, and no other cell shows that the input is formatted text. */
function checkRoundedCells(matches: Matrix<Match>, current: Matrix<CurrentCell>): void {
  const [cell] = listCells(mapCells(current, (cell, row, column) => matches[row][column] === "rounded" ? cell : null));
  if (!cell || listCells(matches).includes("formatted")) return;
  throw ambiguous(
    `${cell.address} holds ${cell.evaluated} and displays ${cell.displayed}, which could mean either number.`,
    `Write ${cell.evaluated} to keep it, or pass \`overwrite\` to store ${cell.displayed}.`,
  );
}

/**
 * Throws if a call with other edits puts a value in a formula's cell of a row that it writes back. That value may be
 * the formula's earlier result, or one that the caller computed from those edits.
 */
function checkReplacedFormulas(matches: Matrix<Match>, current: Matrix<CurrentCell>, edits: Matrix<EncodedCell>): void {
  const rows = mapCells(
    current,
    (cell, row, column) => ({ ...cell, match: matches[row][column], edit: edits[row][column] }),
  );
  const hasOtherEdit = listCells(rows).some(({ edit, stored }) => edit && !getFormula(stored));
  const writtenBackRows = rows.filter((row) => row.some((cell) => cell?.match && cell.stored !== ""));
  const cell = listCells(writtenBackRows).find(({ edit, stored }) =>
    edit && edit.value !== "" && getFormula(stored) && !getFormula(edit.value)
  );
  if (!hasOtherEdit || !cell) return;
  throw ambiguous(
    `${cell.address} holds a formula, and its input could be another result of it or a value to replace it.`,
    `Write ${JSON.stringify(cell.evaluated)} to keep the formula, or write that cell in a call of its own.`,
  );
}

/** Returns the value to write to each cell, or null for a cell that is unchanged. */
export function diffCells(
  { rows, current, ...origin }: Origin & { rows: Matrix; current: Matrix<CurrentCell> },
  options: DiffOptions,
  { tip }: SnapshotContext,
): Matrix<EncodedCell> {
  const matches = mapCells(
    rows,
    (input, row, column) => options.overwrite ? null : matchCell(input, current[row][column]!, options),
  );
  checkRoundedCells(matches, current);
  // If an option would convert every cell of the call, that conversion is its only possible purpose.
  const isConversion = matches.flat().every((match) => match === "convertible");
  const edits = mapCells(rows, (input, row, column) => {
    if (options.overwrite || isConversion) return encodeCell(input, options);
    return matches[row][column] ? null : encodeEdit(input, current[row][column]!, options);
  });
  checkReplacedFormulas(matches, current, edits);

  const listAddresses = (filter: (cell: CurrentCell, match: Match | null, edit: EncodedCell | null) => unknown) =>
    formatCellList(
      origin,
      mapCells(current, (cell, row, column) => Boolean(filter(cell, matches[row][column], edits[row][column]))),
    );
  const kept = listAddresses(({ stored }, match, edit) =>
    !edit && match !== "value" && (match !== "formatted" || getFormula(stored))
  );
  if (kept) tip(`${kept} already read as given, and keep their formula or type. \`overwrite\` replaces them.`);
  const replaced = listAddresses(({ stored }, _, edit) => edit && getFormula(stored) && !getFormula(edit.value));
  if (replaced) tip(`The write removes the formulas in ${replaced}.`);
  return edits;
}

/** Throws if `values` fills a cell that one of `merges` hides. */
export function checkMergedCells(origin: Origin, values: Matrix, merges: Area[]): void {
  const area = getBoundingArea(values, origin);
  for (const merge of merges.filter((merge) => isOverlapping(merge, area))) {
    for (let row = Math.max(merge.top, area.top); row <= Math.min(merge.bottom, area.bottom); row++) {
      for (let column = Math.max(merge.left, area.left); column <= Math.min(merge.right, area.right); column++) {
        const isHidden = row > merge.top || column > merge.left;
        if (!isHidden || (values[row - area.top][column - area.left] ?? "") === "") continue;
        throw invalid(
          `${formatCellAddress(row, column)} is hidden by the merged area ${formatArea(merge)}.`,
          `Write the value to ${formatCellAddress(merge.top, merge.left)}, and "" to the area's other cells.`,
        );
      }
    }
  }
}
