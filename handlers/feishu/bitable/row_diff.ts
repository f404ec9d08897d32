/**
 * Reduces the rows of a write to the cells that differ from the stored ones. A cell that is not sent keeps what a plain
 * value cannot express, such as mentions, link targets and milliseconds.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { isEmpty, isRecord } from "../../../src/utils/json.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { FILE_REFERENCE_QUERY, formatCell, formatTextSegment, parseCell, type Row } from "./cells.ts";
import type { EncodedRow } from "./encode.ts";
import type { RowProblem } from "./row_problems.ts";
import { type Column, type Field, isAutomatic } from "./schema.ts";
import { captureCell, captureCells, isSameCell, type RowUpdate } from "./snapshots.ts";

interface DiffOptions {
  timeZone: string;
  /** The columns that identified the row. They keep their stored spelling. */
  keyColumns?: readonly Column[];
  /** Whether a list with the same values in another order is a change. */
  isOrdered?: boolean;
}

const getFileId = (file: unknown): unknown => typeof file === "string" ? file.replace(FILE_REFERENCE_QUERY, "") : file;

/** Serializes a plain value without the display names that accompany its ids. */
const serializeValue = (value: unknown): string =>
  JSON.stringify(
    [value].flat().filter((item) => !isEmpty(item))
      .map((item) => isRecord(item) ? item.id ?? getFileId(item.file) ?? item.location ?? item : item),
  );

/** Whether `input` is what a read returns for the cell. It is then valid even if it could not be written. */
const isStoredValue = (input: unknown, stored: Row, field: Field, timeZone: string): boolean =>
  serializeValue(input) === serializeValue(formatCell(parseCell(stored, field), field, timeZone));

/** Returns the stored mentions and links that the new text keeps. The API writes only plain text, which would break them. */
function listBrokenSegments(row: Row, stored: Row, { name, kind }: Field): string[] {
  const text = row.fields[name];
  if (kind !== "text" || typeof text !== "string") return [];
  const richSegments = [stored.fields[name]].flat().filter(isRecord)
    .filter((segment) => segment.type === "mention" || (segment.text && formatTextSegment(segment) !== segment.text));
  return [...new Set(richSegments.map(formatTextSegment))].filter((segment) => segment && text.includes(segment));
}

/** Returns the problems of a new row. An empty value is valid in any field. */
export const listNewRowProblems = ({ inputs, problems }: EncodedRow): RowProblem[] =>
  problems.filter(({ field }) => !field || serializeValue(inputs.get(field)) !== "[]");

/** Compares `records[index]` with its `stored` row. The update relies on every writable cell that `row` has. */
export function diffRow(
  row: EncodedRow,
  index: number,
  stored: Row,
  { timeZone, keyColumns = [], isOrdered }: DiffOptions,
): { update: RowUpdate; problems: RowProblem[] } {
  const fields = [...row.inputs.keys()];
  const editedFields = fields.filter((field) => !isStoredValue(row.inputs.get(field), stored, field, timeZone));
  const problems = row.problems.filter(({ field }) => !field || editedFields.includes(field));
  const before = captureCells(stored, fields.filter((field) => !isAutomatic(field)));
  const changedFields = editedFields.filter((field) => {
    if (!Object.hasOwn(row.fields, field.name) || keyColumns.some(({ id }) => id === field.id)) return false;
    const cell = captureCell(row, field);
    return isOrdered ? `${cell}` !== `${before[field.id]}` : !isSameCell(before, { [field.id]: cell }, field);
  });
  for (const field of changedFields) {
    const segments = listBrokenSegments(row, stored, field);
    if (segments.length === 0) continue;
    const error = invalid(
      `The API writes only plain text, so these mentions and links would be lost: ${
        truncateText(segments.join(", "), 300)
      }.`,
      "Edit the cell in Feishu, or omit them from the value. To accept the loss, first clear the cell with null.",
    );
    problems.push({ index, field, error });
  }
  return { update: { id: stored.record_id!, before, after: captureCells(row, changedFields) }, problems };
}

/** Separates the updates that change a cell from those that do not. */
export function partitionUpdates(
  allUpdates: readonly RowUpdate[],
): { updates: RowUpdate[]; unchangedRows: RowUpdate[] } {
  const { updates = [], unchangedRows = [] } = Object.groupBy(
    allUpdates,
    ({ after }) => Object.keys(after).length > 0 ? "updates" : "unchangedRows",
  );
  return { updates, unchangedRows };
}
