import type { Handlers } from "../../../generated/feishu/api.ts";
import { notFound } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Handler } from "../types.ts";
import { createTitleLoader } from "./linked_records.ts";
import { createRowListing, type PageFetcher } from "./listing.ts";
import { createOptionDecoder } from "./option_ids.ts";
import { createSearchSource } from "./scan.ts";
import { findField, getTablePath, loadTable } from "./schema.ts";
import { buildSelection } from "./selection.ts";
import { addUnlistedFields, formatRows } from "./row_formatting.ts";

export const HIDDEN_ROWS_TIP = "If rows are expected, advanced permissions may hide them from the caller.";

type QueryParameters = Parameters<Handler<"bitable.query_records">>;
type QueryTypes = Handlers["bitable.query_records"];
type RowFetcher = PageFetcher<QueryTypes["result"], QueryTypes["header"]>;

async function createRowFetcher(
  args: QueryParameters[0],
  isResumed: boolean,
  context: QueryParameters[1],
): Promise<RowFetcher> {
  const table = await loadTable(getTablePath(args), context);
  const fields = args.fields?.map((name) => findField(name, table));
  const { search, filterRows, view } = await buildSelection({ ...args, fields, isResumed }, table, context);
  const fetchPage = createSearchSource(search, context);
  const decodeOptions = createOptionDecoder(table, context);
  const loadTitles = createTitleLoader(context);
  return async ({ pageToken, size, excludedIds }) => {
    const { items, next, header } = await fetchPage(pageToken, filterRows ? Infinity : size);
    await decodeOptions(items);
    const matchingRows = await filterRows?.(items) ?? items;
    const rows = matchingRows.filter(({ record_id }) => !excludedIds.has(record_id!));
    const isOnlyPage = pageToken === undefined && next === undefined;
    if (isOnlyPage && items.length === 0 && !args.where && excludedIds.size === 0) context.tip(HIDDEN_ROWS_TIP);
    const formattedRows = await formatRows(
      rows,
      fields ? { ...table, fields } : addUnlistedFields(rows, table),
      context,
      loadTitles,
    );
    return {
      items: rows.map(({ record_id }, index) => ({ record_id: record_id!, fields: formattedRows[index] })),
      next,
      total: header?.total,
      header: { total: isOnlyPage ? matchingRows.length : filterRows ? undefined : header?.total, view_id: view },
    };
  };
}

export const queryRecords: Handler<"bitable.query_records"> = (args, context) => {
  let fetchRows: RowFetcher | undefined;
  const fetchPage: RowFetcher = async (request) => {
    fetchRows ??= await createRowFetcher(args, request.pageToken !== undefined, context);
    return await fetchRows(request);
  };
  return createRowListing(fetchPage, args.base.token, context);
};

export const getRecords: Handler<"bitable.get_records"> = async (args, context) => {
  const table = await loadTable(getTablePath(args), context);
  const record_ids = [...new Set(args.record_ids)];
  const request = { path: table.path, body: { record_ids, with_shared_url: true } };
  const records = (await context.call("bitable.v1.appTableRecord.batchGet", request)).records ?? [];
  const missingIds = record_ids.filter((id) => !records.some(({ record_id }) => record_id === id));
  if (missingIds.length > 0) {
    const message = `These record_ids are not in the table, or are hidden from the caller: ${
      truncateText(missingIds.join(", "), 1500)
    }.`;
    const error = notFound(message, "Check `table` and `record_ids`.");
    if (records.length === 0) throw error;
    context.partial(error);
  }
  await createOptionDecoder(table, context)(records);
  const formattedRows = await formatRows(records, addUnlistedFields(records, table), context);
  return records.map((row, index) => ({
    record_id: row.record_id!,
    fields: formattedRows[index],
    url: row.shared_url,
  }));
};
