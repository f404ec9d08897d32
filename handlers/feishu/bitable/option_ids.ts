/**
 * A lookup or a formula over a select field can hold option ids in place of names. The names are in the definition of
 * the source field, which is usually in another table.
 * @module
 */
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { isRecord } from "../../../src/utils/json.ts";
import type { Context } from "../types.ts";
import type { Row } from "./cells.ts";
import { type Field, getFieldKind, isComputed, loadTable, type Table } from "./schema.ts";

type OptionContext = Context<"bitable.v1.appTable.list" | "bitable.v1.appTableField.list">;

/** Whether `value` is in the format of an option id, and is unlikely to be a word such as "optimistic". */
export const isOptionId = (value: unknown): boolean => /^opt(?=.*[A-Z\d])[A-Za-z\d]{7}$/.test(`${value}`);

/** Returns the list of options in a computed cell. It is part of `row`. */
function getOptionValues({ fields }: Row, { name }: Field): unknown[] {
  const cell = fields[name];
  return isRecord(cell) && getFieldKind(cell.type as number) === "option" && Array.isArray(cell.value)
    ? cell.value
    : [];
}

/** Returns the name of option `id`, unless `fields` have none or several. Copies of a field share their option ids. */
function findOptionName(id: string, fields: readonly Field[]): string | undefined {
  const options = fields.flatMap(({ property }) => property?.options ?? []);
  const names = new Set(options.filter((option) => option.id === id || option.name === id).map(({ name }) => name));
  return names.size === 1 ? [...names][0] : undefined;
}

/** Returns a function that replaces the option ids in the computed `fields` of its rows with names, in place. */
export function createOptionDecoder(
  table: Table,
  context: OptionContext,
  fields: readonly Field[] = table.fields,
): (rows: readonly Row[]) => Promise<void> {
  const { app_token, table_id: ownTableId } = table.path;
  const fieldsByTable = new Map([[ownTableId, table.fields]]);
  const namesByKey = new Map<string, string>();
  let allTableIds: string[] | undefined;

  async function loadFields(tableIds: readonly string[]): Promise<Field[]> {
    for (const table_id of tableIds) {
      if (fieldsByTable.has(table_id)) continue;
      fieldsByTable.set(table_id, (await tryOptional(loadTable({ app_token, table_id }, context)))?.fields ?? []);
    }
    return tableIds.flatMap((id) => fieldsByTable.get(id)!);
  }
  async function listTableIds(): Promise<string[]> {
    return allTableIds ??= (await tryOptional(context.all("bitable.v1.appTable.list", { path: { app_token } })) ?? [])
      .map(({ table_id }) => table_id!);
  }
  /** Searches the fields that the definition of `field` refers to, then their tables, and then the whole Base. */
  async function resolveName(id: string, field: Field): Promise<string> {
    const definition = JSON.stringify(field.property ?? {});
    const candidates = await loadFields(definition.match(/\btbl\w+/g) ?? []);
    const name = findOptionName(id, candidates.filter((candidate) => definition.includes(candidate.id))) ??
      findOptionName(id, candidates) ?? findOptionName(id, await loadFields(await listTableIds()));
    if (!name && isOptionId(id)) context.tip(`${field.name} shows option ids, because their names could not be read.`);
    return name ?? id;
  }

  return async (rows) => {
    for (const field of fields.filter(isComputed)) {
      for (const values of rows.map((row) => getOptionValues(row, field))) {
        for (const [index, value] of values.entries()) {
          if (typeof value !== "string" || !/^opt\w+$/.test(value)) continue;
          const key = `${field.id}/${value}`;
          if (!namesByKey.has(key)) namesByKey.set(key, await resolveName(value, field));
          values[index] = namesByKey.get(key);
        }
      }
    }
  };
}
