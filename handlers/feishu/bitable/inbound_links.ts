/**
 * Finds the rows that one-way link cells refer to. Unlike a two-way link, such a link does not change the linked row.
 * @module
 */
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context } from "../types.ts";
import { parseCell } from "./cells.ts";
import { scanRows } from "./scan.ts";
import { type Column, FIELD_TYPE, loadTable, type Table, type TablePath, toColumn } from "./schema.ts";

interface LinkColumn {
  path: TablePath;
  column: Column;
}

/** Returns the one-way link fields of the Base that refer to `target`, including those of `target` itself. */
export async function listInboundColumns(
  target: Table,
  context: Context<"bitable.v1.appTable.list" | "bitable.v1.appTableField.list">,
): Promise<LinkColumn[]> {
  const { app_token, table_id: targetId } = target.path;
  const tables = await mapConcurrently(
    await context.all("bitable.v1.appTable.list", { path: { app_token } }),
    async ({ table_id = "" }) => table_id === targetId ? target : await loadTable({ app_token, table_id }, context),
  );
  return tables.flatMap(({ path, fields }) =>
    fields.filter(({ type, property }) => type === FIELD_TYPE.oneWayLink && property?.table_id === targetId)
      .map((field) => ({ path, column: toColumn(field) }))
  );
}

/** Returns those of `ids` that a cell of `columns` links to. */
export const findLinkedIds = defineOperation("bitable.find_linked_ids", async (
  { ids, columns }: { ids: string[]; columns: LinkColumn[] },
  context: Context<"bitable.v1.appTableRecord.search">,
) => {
  const linkedIds = new Set<unknown>();
  for (const { path, column } of columns) {
    const conditions = [{ field_name: column.name, operator: "isNotEmpty" as const, value: [] }];
    const body = { field_names: [column.name], filter: { conjunction: "and" as const, conditions } };
    for await (const rows of scanRows({ path, body }, context)) {
      for (const { key } of rows.flatMap((row) => parseCell(row, column).entries)) linkedIds.add(key);
    }
  }
  return ids.filter((id) => linkedIds.has(id));
});
