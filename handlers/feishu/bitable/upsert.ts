import { ambiguous, createUnknownOutcomeError, invalid } from "../../../src/core/errors.ts";
import { normalizeText } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { isEmpty, type UnknownRecord } from "../../../src/utils/json.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Handler } from "../types.ts";
import type { CreateConfirmation } from "./batches.ts";
import type { Row } from "./cells.ts";
import { applyDateOffsets, type EncodedRow, encodeRows, hasValues } from "./encode.ts";
import { createOptionDecoder } from "./option_ids.ts";
import { diffRow, listNewRowProblems, partitionUpdates } from "./row_diff.ts";
import {
  findRowsByKey,
  getKeyValues,
  getRowKey,
  hasExactKey,
  hasStoredKey,
  type KeySearch,
  lockRowKeys,
  type SearchContext,
} from "./row_keys.ts";
import { showRows, showUpdates } from "./row_preview.ts";
import { createArgumentSource, type RowProblem, type RowSource } from "./row_problems.ts";
import { expectUnchangedRows, planAdditions, planUpdates } from "./row_writes.ts";
import {
  type Column,
  findField,
  getPrimaryField,
  getTablePath,
  isAutomatic,
  loadTable,
  type Table,
  toColumn,
} from "./schema.ts";
import { captureCells, isSameCell, type RowUpdate, toRequestRow } from "./snapshots.ts";

/** Whether `input` is blank, as a missing value in an imported list is. Only null and an empty list clear a cell. */
const isBlank = (input: unknown): boolean =>
  Array.isArray(input)
    ? input.length > 0 && input.every(isBlank)
    : typeof input === "string" && normalizeText(input) === "";

const omitBlankValues = (record: UnknownRecord): UnknownRecord =>
  Object.fromEntries(Object.entries(record).filter(([, input]) => !isBlank(input)));

/** Removes the cells whose string has no value, such as "," in a list field, which would otherwise be cleared. */
function omitImplicitClears({ fields, inputs }: EncodedRow): void {
  for (const [field, input] of inputs) {
    if (fields[field.name] !== null || isEmpty(input)) continue;
    delete fields[field.name];
    inputs.delete(field);
  }
}

/** Returns the indexes of the `rows` that have a key, and the problems of the others. An empty row has none. */
function checkKeys(
  rows: readonly EncodedRow[],
  keyColumns: readonly Column[],
): { indexes: number[]; problems: RowProblem[] } {
  const indexes = [];
  const problems = [];
  for (const [index, row] of rows.entries()) {
    const missingColumn = keyColumns.find((column) => getKeyValues(row, column).length === 0);
    if (!missingColumn) {
      indexes.push(index);
      continue;
    }
    problems.push(...listNewRowProblems(row));
    if (!hasValues(row.fields) || row.problems.some(({ field }) => field?.id === missingColumn.id)) continue;
    const hint = "Set the key fields in every record, or pass another `key`.";
    problems.push({ index, error: invalid(`has no ${missingColumn.name}.`, hint) });
  }
  return { indexes, problems };
}

/** Returns a problem for each of `indexes` that matches several stored rows, or the same row as an earlier index. */
function checkMatches(
  indexes: readonly number[],
  matches: readonly Row[][],
  { rows, keyColumns }: KeySearch,
  { formatRow }: RowSource,
): RowProblem[] {
  const indexByTarget = new Map<string, number>();
  return indexes.flatMap((index, position) => {
    if (matches[position].length > 1) {
      const error = ambiguous(
        "Several rows of the table have this key.",
        "Add a field to `key`, or use bitable.update_records with one of the ids.",
        { candidates: matches[position].slice(0, 10).map(({ record_id }) => record_id) },
      );
      return [{ index, error }];
    }
    const target = matches[position][0]?.record_id ?? getRowKey(rows[position], keyColumns);
    const firstIndex = indexByTarget.get(target) ?? index;
    indexByTarget.set(target, firstIndex);
    if (firstIndex === index) return [];
    const error = invalid(`and ${formatRow(index)} have the same key.`, "Merge them into one.");
    return [{ index: firstIndex, duplicateIndex: index, error }];
  });
}

function findKeyColumns(names: readonly string[] | undefined, table: Table): Column[] {
  const keyFields = names?.map((name) => findField(name, table)) ?? [getPrimaryField(table)];
  const automaticField = keyFields.find(isAutomatic);
  if (!automaticField) return keyFields.map(toColumn);
  const hint = "Pass another `key`, or find the rows with bitable.query_records and use bitable.update_records.";
  throw invalid(`${automaticField.name} cannot be the key, because the Base generates its values.`, hint);
}

const hasAnyKey = defineOperation("bitable.has_any_key", hasStoredKey);

const confirmInsertion = defineOperation(
  "bitable.confirm_insertion",
  async ({ columns, ...search }: KeySearch & { columns: Column[] }, context: SearchContext) => {
    const matches = await findRowsByKey(search, columns, context);
    if (matches.flat().length === 0) return false;
    const isApplied = matches.every((rows, index) => {
      if (rows.length !== 1) return false;
      const [actual, expected] = [rows[0], search.rows[index]].map((row) => captureCells(row, columns));
      return columns.every((column) => isSameCell(actual, expected, column));
    });
    if (isApplied) return { records: matches.flat() };
    // With undefined, the executor would resend the batch, and duplicate any key that another writer has added.
    throw createUnknownOutcomeError("rows with the keys of the earlier request exist, but with other values.", {
      isFinal: true,
    });
  },
);

export async function planUpsert(
  source: RowSource,
  { table, key }: { table: Table; key?: readonly string[] },
  context: Parameters<Handler<"bitable.upsert_records">>[1],
): Promise<ReturnType<typeof planUpdates> & ReturnType<typeof planAdditions> & { unchanged: number }> {
  const { plan } = context;
  const keyColumns = findKeyColumns(key, table);
  const encoded = await encodeRows(source.records.map(omitBlankValues), table, context);
  encoded.rows.forEach(omitImplicitClears);
  const { indexes, problems } = checkKeys(encoded.rows, keyColumns);
  if (indexes.length === 0) {
    source.throwProblems(problems);
    throw invalid(`${source.parameter} has no values.`, "Pass each row's values by field name.");
  }
  const search = {
    path: table.path,
    keyColumns,
    rows: indexes.map((index) => ({ fields: encoded.rows[index].fields })),
  };
  const matches = await findRowsByKey(search, [...encoded.fields, getPrimaryField(table)], context);
  await createOptionDecoder(table, context, encoded.fields)(matches.flat());
  for (const [position, [stored]] of matches.entries()) {
    if (stored) await applyDateOffsets(encoded.rows[indexes[position]], indexes[position], stored, context);
  }
  const diffs = indexes.map((index, position): { update?: RowUpdate; problems: RowProblem[] } => {
    const [stored] = matches[position];
    const row = encoded.rows[index];
    return stored
      ? diffRow(row, index, stored, { timeZone: context.timeZone, keyColumns })
      : { problems: listNewRowProblems(row) };
  });
  source.throwProblems([
    ...problems,
    ...checkMatches(indexes, matches, search, source),
    ...diffs.flatMap((diff) => diff.problems),
  ]);

  const currentRows = new Map(matches.flat().map((row) => [row.record_id!, row]));
  const additions = search.rows.filter((_, position) => matches[position].length === 0);
  const { updates, unchangedRows } = partitionUpdates(diffs.flatMap(({ update }) => update ?? []));
  const inexactIndexes = indexes.filter((_, position) =>
    matches[position].some((stored) => !hasExactKey(stored, search.rows[position], keyColumns))
  );
  if (inexactIndexes.length > 0) {
    const rows = truncateText(inexactIndexes.map(source.formatRow).join(", "), 200);
    context.tip(`${rows}: the stored key differs in case, width or spacing, and keeps its spelling.`);
  }
  if (
    indexes.some((index, position) =>
      matches[position].length > 0 && Object.values(source.records[index]).some(isBlank)
    )
  ) {
    context.tip("Blank strings left their cells unchanged. Pass null to clear a cell.");
  }
  plan.hide("records");
  plan.show("key", keyColumns.map(({ name }) => name));
  plan.show("added_count", additions.length);
  plan.show("updated_count", updates.length);
  plan.show("unchanged_count", unchangedRows.length);
  await showUpdates(updates, currentRows, table, context);
  await showRows("add", additions, table, context);

  const columns = encoded.fields.filter((field) => !isAutomatic(field)).map(toColumn);
  function expectNewKeys(rows: Row[]): CreateConfirmation {
    const keyRows = rows.map((row) => toRequestRow(captureCells(row, keyColumns), keyColumns));
    plan.expect(hasAnyKey, { ...search, rows: keyRows }, false);
    return { operation: confirmInsertion, input: { ...search, rows, columns } };
  }
  lockRowKeys(search, context);
  expectUnchangedRows(unchangedRows, table, context);
  plan.reportProgress({ unchanged: unchangedRows.length });
  return {
    ...planUpdates(updates, currentRows, table, context),
    ...planAdditions(additions, table, context, expectNewKeys),
    unchanged: unchangedRows.length,
  };
}

export const upsertRecords: Handler<"bitable.upsert_records"> = async (args, context) => {
  const table = await loadTable(getTablePath(args), context);
  return planUpsert(createArgumentSource(args.records), { table, key: args.key }, context);
};
