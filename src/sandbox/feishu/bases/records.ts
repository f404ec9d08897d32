import { type Api, type ApiCall, getPage, throwApiError } from "../api.ts";
import type { Role } from "../files.ts";
import { type People, TENANT_DOMAIN } from "../people.ts";
import { checkCells, getAutomaticCells, readCells, type ReadSource, storeCells } from "./cells.ts";
import { createClientTokenGuard } from "./client_tokens.ts";
import { type Base, type Cells, type Table, throwBaseError } from "./model.ts";
import { type SearchBody, searchRecords } from "./search.ts";

/** Resolves a request's path parameters. Throws unless the caller has `role` in the Base. */
export interface PathResolver {
  getBase(call: ApiCall, role: Role): Base;
  getTable(call: ApiCall, role: Role): Table;
}

type Batch = { records: { record_id: string; fields: Cells }[] };

const RECORDS_ROUTE = "POST /bitable/v1/apps/:app_token/tables/:table_id/records";
const MAX_CACHED_SEARCHES = 20;

export function serveRecords(api: Api, resolver: PathResolver, people: People): void {
  const runOnce = createClientTokenGuard();
  const searchCache = new Map<string, string[]>();

  /** Returns the matching record ids. Later pages reuse the first page's result, so a full scan takes linear time. */
  function getMatchingIds(call: ApiCall<SearchBody>, table: Table): string[] {
    const key = JSON.stringify([call.path, table.records.size, call.body]);
    const cachedIds = call.query.has("page_token") ? searchCache.get(key) : undefined;
    if (cachedIds) return cachedIds;
    if (searchCache.size === MAX_CACHED_SEARCHES) searchCache.clear();
    return searchCache.set(key, searchRecords(call.body, table, resolver.getBase(call, "view").time_zone)).get(key)!;
  }
  function checkBatch(ids: readonly unknown[], maxCount: number, table?: Table): void {
    if (ids.length > maxCount) throwBaseError(1254104, "RecordAddOnceExceedLimit");
    if (table && !ids.every((id) => table.records.has(id as string))) throwBaseError(1254043, "RecordIdNotFound");
  }
  function openSource(call: ApiCall): ReadSource {
    return { base: resolver.getBase(call, "view"), table: resolver.getTable(call, "view"), people };
  }
  function storeRecords(records: Batch["records"], table: Table, { actor }: ApiCall): Batch {
    for (const { fields } of records) checkCells(fields, table, people);
    for (const { record_id, fields } of records) {
      storeCells(record_id, { ...fields, ...getAutomaticCells(record_id, table, { actor, now: api.now() }) }, table);
    }
    searchCache.clear();
    return { records };
  }

  api.addRoute<SearchBody>(`${RECORDS_ROUTE}/search`, (call) => {
    const source = openSource(call);
    const { table } = source;
    const { field_names: names = [] } = call.body;
    if (names.length > 200) throwApiError(99992402, "field validation failed");
    const fields = names.length === 0
      ? table.fields
      : names.map((name) =>
        table.fields.find(({ field_name }) => field_name === name) ?? throwBaseError(1254024, "InvalidFieldNames")
      );
    const hits = getMatchingIds(call, table);
    const page = getPage(hits, call, 500);
    const items = page.items.map((id) => ({
      record_id: id,
      fields: readCells(table.records.get(id)!, fields, source),
    }));
    return { ...page, items, total: hits.length };
  });
  api.addRoute<{ record_ids: string[]; with_shared_url?: boolean }>(`${RECORDS_ROUTE}/batch_get`, (call) => {
    const source = openSource(call);
    const { records, fields } = source.table;
    const ids = call.body.record_ids;
    if (ids.length === 0 || ids.length > 100) throwApiError(99992402, "field validation failed");
    return {
      records: ids.filter((id) => records.has(id))
        .map((id) => ({
          record_id: id,
          fields: readCells(records.get(id)!, fields, source),
          shared_url: call.body.with_shared_url ? `https://${TENANT_DOMAIN}/record/${id}` : undefined,
        })),
      absent_record_ids: ids.filter((id) => !records.has(id)),
    };
  });
  api.addRoute<Batch>(`${RECORDS_ROUTE}/batch_create`, (call) => {
    const table = resolver.getTable(call, "edit");
    const { records } = call.body;
    checkBatch(records, 1000);
    return runOnce(
      call,
      () => storeRecords(records.map(({ fields }) => ({ record_id: api.generateId("rec"), fields })), table, call),
    );
  });
  api.addRoute<Batch>(`${RECORDS_ROUTE}/batch_update`, (call) => {
    const table = resolver.getTable(call, "edit");
    const { records } = call.body;
    checkBatch(records.map(({ record_id }) => record_id), 1000, table);
    return storeRecords(records, table, call);
  });
  api.addRoute<{ records: string[] }>(`${RECORDS_ROUTE}/batch_delete`, (call) => {
    const table = resolver.getTable(call, "edit");
    const { records } = call.body;
    checkBatch(records, 500, table);
    searchCache.clear();
    return { records: records.map((record_id) => ({ record_id, deleted: table.records.delete(record_id) })) };
  });
}
