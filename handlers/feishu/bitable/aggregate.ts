import { invalid } from "../../../src/core/errors.ts";
import { Aggregation, type GroupSample } from "../../../src/handler/tables/aggregation.ts";
import type { TableColumn } from "../../../src/handler/tables/columns.ts";
import { formatDate } from "../../../src/handler/time/format.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Handler } from "../types.ts";
import { isDate, parseCell, type Row } from "./cells.ts";
import { createOptionDecoder } from "./option_ids.ts";
import { HIDDEN_ROWS_TIP } from "./query.ts";
import { formatRows } from "./row_formatting.ts";
import { scanRows } from "./scan.ts";
import { type Field, findField, getPrimaryField, getTablePath, isComputed, loadTable } from "./schema.ts";
import { buildSelection } from "./selection.ts";

function toTableColumn(field: Field, timeZone: string): TableColumn<Row> {
  const { id, name, kind } = field;
  return {
    id,
    name,
    valueType: kind === "number" || kind === "date" ? kind : isComputed(field) ? "unknown" : "other",
    readValues(row) {
      const { kind, entries } = parseCell(row, field);
      return entries.map(({ key }) => ({
        key,
        number: kind === "number" && typeof key === "number" ? key : undefined,
        date: isDate(kind, key) ? formatDate(key, timeZone) : undefined,
      }));
    },
    rejectValue({ record_id }, { key }, expectedType) {
      const message = `${name} is "${truncateText(`${key}`)}" in ${record_id}, which is not a ${expectedType}.`;
      throw invalid(message, "Exclude such rows with `where`, or measure another field.");
    },
  };
}

/** Returns a row with only the grouping `fields`, and with each date replaced by its period label. */
function toGroupRow({ row, periods }: GroupSample<Row>, fields: readonly Field[]): Row {
  const cells = new Map(Object.entries(row.fields));
  return { fields: Object.fromEntries(fields.map(({ name }, index) => [name, periods[index] ?? cells.get(name)])) };
}

export const aggregateRecords: Handler<"bitable.aggregate_records"> = async (args, context) => {
  const table = await loadTable(getTablePath(args), context);
  const aggregation = new Aggregation<Row>(args, table.fields.map((field) => toTableColumn(field, context.timeZone)));
  const [groupFields, usedFields] = [aggregation.groupColumns, aggregation.usedColumns]
    .map((columns) => columns.map(({ id }) => findField(id, table)));
  const fields = usedFields.length > 0 ? usedFields : [getPrimaryField(table)];
  const { search, filterRows, view: view_id } = await buildSelection({ ...args, fields }, table, context);
  if (!filterRows && usedFields.length === 0 && !args.measures) {
    const { total } = await context.call("bitable.v1.appTableRecord.search", { ...search, query: { page_size: 1 } });
    if (total) return { count: total, view_id };
  }

  const decodeOptions = createOptionDecoder(table, context);
  for await (const page of scanRows(search, context)) {
    await decodeOptions(page);
    for (const row of await filterRows?.(page) ?? page) aggregation.addRow(row);
  }
  const { groups, ...totals } = await aggregation.getResult(
    (samples) =>
      formatRows(samples.map((sample) => toGroupRow(sample, groupFields)), { ...table, fields: groupFields }, context),
    context,
  );
  if (totals.count === 0 && !args.where) context.tip(HIDDEN_ROWS_TIP);
  return { ...totals, view_id, groups };
};
