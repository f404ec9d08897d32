import type { EndpointSpec, PagingSpec } from "../../declaration/compiled.ts";
import { getByPath, setByPath, type UnknownRecord } from "../../utils/json.ts";
import { upstream } from "../../core/errors.ts";
import type { PageSource } from "../../handler/context.ts";

function getNextPosition(
  { id, paging }: { id: string; paging: PagingSpec },
  response: unknown,
  page: { position?: string; size: number; count: number },
): string | undefined {
  const { style, more, last, next } = paging;
  const hasMore = more ? Boolean(getByPath(response, more)) : last ? !getByPath(response, last) : undefined;
  if (hasMore === false) return;
  if (style !== "token") {
    const hasNextPage = page.count > 0 && (hasMore ?? page.count >= page.size);
    return hasNextPage ? String(Number(page.position) + (style === "page" ? 1 : page.count)) : undefined;
  }
  const token = String(getByPath(response, next!) ?? "");
  if (token && token !== page.position) return token;
  // Stopping would report a partial list as complete, and continuing would restart or loop.
  if (hasMore) throw upstream(`${id} reported more items without a new page token.`, "Narrow the request.");
}

/** Wraps a paginated endpoint as a `PageSource`. Each page's `header` is the whole response. */
export function createEndpointSource(
  { id, paging }: EndpointSpec,
  request: UnknownRecord,
  send: (request: UnknownRecord) => Promise<unknown>,
): PageSource<unknown> {
  if (!paging) throw new TypeError(`${id} has no pagination metadata`);
  const encodeNumber = (role: "size" | "cursor", value: number): unknown =>
    paging.quoted?.includes(role) ? `${value}` : value;
  return async (requestedPosition, requestedPageSize) => {
    const position = requestedPosition ?? paging.first?.toString();
    const size = paging.size ? Math.min(Math.max(requestedPageSize, paging.minSize), paging.maxSize) : paging.maxSize;
    const isNumeric = paging.style !== "token" || typeof paging.first === "number";
    let pageRequest = paging.size ? setByPath(request, paging.size, encodeNumber("size", size)) : request;
    if (position !== undefined) {
      const cursor = isNumeric ? encodeNumber("cursor", Number(position)) : position;
      pageRequest = setByPath(pageRequest, paging.cursor, cursor);
    }
    const response = await send(pageRequest);
    const items = [getByPath(response, paging.items) ?? []].flat();
    const next = getNextPosition({ id, paging }, response, { position, size, count: items.length });
    return { items, header: response, next };
  };
}
