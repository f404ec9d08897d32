import { conflict, ToolError } from "../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import type { PageSource } from "../../../src/handler/context.ts";
import type { Api, Context } from "../types.ts";
import type { Row } from "./cells.ts";
import type { Column, TablePath } from "./schema.ts";

export type SearchRequest = Api["bitable.v1.appTableRecord.search"]["request"];
type GetContext = Context<"bitable.v1.appTableRecord.batchGet">;

const MAX_PAGE_SIZE = 500;
const RESPONSE_TOO_LARGE_CODE = 1254030;
const MAX_FIELD_NAMES = 200;
const GET_BATCH_SIZE = 100;

/** Returns the visible rows with `ids`, keyed by record id, and the ids that advanced permissions hide. */
export async function lookUpRows(
  ids: readonly string[],
  path: TablePath,
  context: GetContext,
  concurrency?: number,
): Promise<{ rows: Map<string, Row>; hiddenIds: Set<string> }> {
  const replies = await mapConcurrently(
    splitIntoBatches(ids, GET_BATCH_SIZE),
    (record_ids) => context.call("bitable.v1.appTableRecord.batchGet", { path, body: { record_ids } }),
    concurrency,
  );
  return {
    rows: new Map(replies.flatMap(({ records }) => records ?? []).map((row) => [row.record_id!, row])),
    hiddenIds: new Set(replies.flatMap(({ forbidden_record_ids }) => forbidden_record_ids ?? [])),
  };
}

/** Returns the rows with `ids`, keyed by record id. A row that does not exist or is hidden from the caller is omitted. */
export async function fetchRows(
  ids: readonly string[],
  path: TablePath,
  context: GetContext,
  concurrency?: number,
): Promise<Map<string, Row>> {
  return (await lookUpRows(ids, path, context, concurrency)).rows;
}

/** Returns the pages of `search`. The page size is halved whenever Feishu rejects a response as too large. */
export function createSearchSource(
  search: SearchRequest,
  context: Context<"bitable.v1.appTableRecord.search">,
): PageSource<Row, Api["bitable.v1.appTableRecord.search"]["reply"]> {
  const fetchPage = context.pages("bitable.v1.appTableRecord.search", search);
  let maxSize = MAX_PAGE_SIZE;
  return async (position, requestedSize) => {
    while (true) {
      const size = Math.min(requestedSize, maxSize);
      try {
        return await fetchPage(position, size);
      } catch (error) {
        if (!(error instanceof ToolError) || error.info.api_code !== RESPONSE_TOO_LARGE_CODE || size <= 1) throw error;
        maxSize = Math.floor(size / 2);
      }
    }
  };
}

/** Returns the `field_names` that limit a search to `fields`, or undefined if there are too many for the API. */
export function toFieldNames(fields: readonly Column[]): string[] | undefined {
  const names = [...new Set(fields.map(({ name }) => name))];
  return names.length <= MAX_FIELD_NAMES ? names : undefined;
}

/**
 * Yields every page of `search`. Throws `conflict` if the total changes between pages, because rows may have been
 * skipped. `checkTotal` receives the number of rows before they are read.
 */
export async function* scanRows(
  search: SearchRequest,
  context: Context<"bitable.v1.appTableRecord.search">,
  checkTotal?: (total: number) => void,
): AsyncGenerator<readonly Row[]> {
  const fetchPage = createSearchSource(search, context);
  let position: string | undefined;
  let total: number | undefined;
  do {
    const { items, next, header } = await fetchPage(position, Infinity);
    total ??= header?.total;
    if ((header?.total ?? total) !== total) {
      throw conflict("Rows were added or removed while the table was being read.", "Retry the call.");
    }
    checkTotal?.(total ?? 0);
    yield items;
    position = next;
  } while (position !== undefined);
}
