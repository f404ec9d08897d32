import { invalid, upstream } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { mapBatches } from "../../../src/handler/batching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { isRecord, parseJson, type UnknownRecord } from "../../../src/utils/json.ts";
import type { Context, Handler } from "../types.ts";
import { tryWatch } from "./current_state.ts";

/** A table in one environment of an app. */
interface Table {
  app: string;
  table: string;
  env?: string;
}

const COLUMN_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
/** Filters use PostgREST syntax, which parses these names as operators or query parameters. */
const RESERVED_NAMES = ["and", "or", "not", "select", "order", "limit", "offset", "columns", "on_conflict"];
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;
const MAX_EXACT_DIGITS = 15;
/** Keeps the URL of a filter on primary keys short. */
const KEYS_PER_REQUEST = 50;

function validateColumnName(column: string): string {
  if (COLUMN_NAME.test(column)) return column;
  throw invalid(`"${truncateText(column)}" is not a valid column name.`, "spark.list_tables lists the columns.");
}

function formatCondition({ column, operator, value }: { column: string; operator: string; value?: string }): string {
  if (RESERVED_NAMES.includes(column)) {
    throw invalid(`A column named "${column}" cannot be filtered.`, "Filter on another column.");
  }
  const takesValue = !operator.endsWith("null");
  if (takesValue !== (value !== undefined)) {
    throw invalid(
      `The condition on ${truncateText(column)} ${takesValue ? "needs a" : "takes no"} value.`,
      "Correct its operator or value.",
    );
  }
  if (value?.includes("&")) {
    throw invalid(
      `The value for ${truncateText(column)} must not contain an ampersand (&).`,
      "Use the contains operator with a substring.",
    );
  }
  const operand = operator === "ilike" ? `*${value?.replace(/[\\%_]/g, "\\$&")}*` : value;
  return `${validateColumnName(column)}=${operator}${takesValue ? `.${operand}` : ""}`;
}

/** Parses rows from JSON text. A number that a double cannot represent exactly, such as a long id, becomes a string. */
export function parseRows(json: string): UnknownRecord[] {
  const isInexact = (token: string): boolean =>
    !token.startsWith('"') && token.replace(/\D/g, "").length > MAX_EXACT_DIGITS && String(Number(token)) !== token;
  const rows = parseJson(json.replace(STRING_OR_NUMBER, (token) => isInexact(token) ? `"${token}"` : token) || "[]");
  if (Array.isArray(rows) && rows.every(isRecord)) return rows;
  throw upstream("The API response's items is not a JSON array of rows.", "Request fewer columns.");
}

export const queryRecords: Handler<"spark.query_records"> = ({ app, table, where, columns, sort, env }, { pages }) => {
  const query = {
    filter: where?.map(formatCondition).join("&"),
    select: columns?.map(validateColumnName).join(","),
    order: sort?.map((key) => `${validateColumnName(key.replace(/^-/, ""))}.${key.startsWith("-") ? "desc" : "asc"}`)
      .join(","),
    env,
    user_identifier_type: "open_id",
  };
  const request = { path: { app_id: app, table_name: table }, query };
  return pages(
    "spark.v1.appTable.getTableRecordList",
    request,
    (texts) => texts.flatMap((json) => parseRows(String(json))).map((fields) => ({ fields })),
  );
};

const checkRowCount = defineOperation(
  "spark.check_row_count",
  ({ ids = [], expectedCount }: { ids?: string[]; expectedCount: number }, { partial }: BaseHandlerContext) => {
    if (ids.length >= expectedCount) return;
    const message = `Feishu confirmed ${ids.length} of ${expectedCount} rows.`;
    partial(upstream(message, "Check the others with spark.query_records."));
  },
);

export const addRecords: Handler<"spark.add_records"> = ({ app, table, records, env }, { plan }) => {
  plan.show("env", { label: `env=${env ?? "online"}` });
  const reply = plan.add("spark.v1.appTable.postTableRecords", {
    path: { app_id: app, table_name: table },
    query: { env, user_identifier_type: "open_id" },
    body: { records: JSON.stringify(records) },
  });
  plan.compute(checkRowCount, { ids: reply.record_ids, expectedCount: records.length });
  return reply;
};

/**
 * Returns the primary key's name, and for each of `records` the current values of its columns, or null if there is no
 * such row. Returns undefined unless the table has a one-column primary key whose values a filter can contain.
 */
const readCurrentRows = defineOperation("spark.read_current_rows", async (
  { app, table, env, records }: Table & { records: UnknownRecord[] },
  { all }: Context<"spark.v1.appTable.getTableList" | "spark.v1.appTable.getTableRecordList">,
) => {
  const tables = await all("spark.v1.appTable.getTableList", { path: { app_id: app }, query: { env } });
  const keyColumns = tables.find(({ name }) => name === table)?.columns?.filter((column) => column.is_primary_key);
  const key = keyColumns?.length === 1 ? keyColumns[0].name : undefined;
  if (!key || RESERVED_NAMES.includes(key)) return;
  if (records.some((record) => record[key] === undefined)) {
    throw invalid(`Every record must have the primary key "${key}".`, "Get it from spark.query_records.");
  }
  const ids = records.map((record) => String(record[key]));
  if (ids.some((id) => id.includes("&"))) return;
  const rows = await mapBatches(ids, KEYS_PER_REQUEST, async (batch) => {
    const filter = `${key}=in.(${batch.map((id) => `"${id.replace(/["\\]/g, "\\$&")}"`).join()})`;
    const texts = await all("spark.v1.appTable.getTableRecordList", {
      path: { app_id: app, table_name: table },
      query: { filter, env, user_identifier_type: "open_id" },
    });
    return texts.flatMap((json) => parseRows(String(json)));
  });
  const rowsById = new Map(rows.map((row) => [String(row[key]), row]));
  const pickColumns = (row?: UnknownRecord): UnknownRecord | null =>
    row ? Object.fromEntries(Object.keys(records[0]).map((column) => [column, row[column]])) : null;
  return { key, rows: ids.map((id) => pickColumns(rowsById.get(id))) };
});

const formatValue = (value: unknown): string =>
  typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "");

export const updateRecords: Handler<"spark.update_records"> = async ({ app, table, records, env }, context) => {
  const { plan } = context;
  if (new Set(records.map((row) => JSON.stringify(Object.keys(row).sort()))).size > 1) {
    throw invalid("Every record must have the same columns.", "Make one call for each set of columns.");
  }
  plan.show("env", { label: `env=${env ?? "online"}` });
  const current = await tryWatch(plan.watch(readCurrentRows, { app, table, env, records }), context);
  plan.lock(app, current && records.map((record) => `${env ?? "online"}:${table}:${record[current.key]}`));
  if (current) {
    plan.hide("records");
    for (const [index, { [current.key]: id, ...values }] of records.entries()) {
      for (const [column, value] of Object.entries(values)) {
        const row = current.rows[index];
        plan.change(
          [String(id), column],
          row ? formatValue(row[column]) : { label: "no_such_row" },
          formatValue(value),
        );
      }
    }
  }
  const reply = plan.add("spark.v1.appTable.batchUpdateTableRecords", {
    path: { app_id: app, table_name: table },
    query: { env, user_identifier_type: "open_id" },
    body: { records: JSON.stringify(records) },
  });
  plan.compute(checkRowCount, { ids: reply.record_ids, expectedCount: records.length });
  return reply;
};
