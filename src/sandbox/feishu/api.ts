/**
 * Helpers for the sandbox's domains: routes, errors and pagination, in Feishu's wire format.
 * @module
 */
import type { Identity } from "../../declaration/tools.ts";

/** The id of the app, which is also the id of its bot. */
export const APP_ID = "cli_sandbox";

/** The open_id of the app's bot. */
export const BOT_OPEN_ID = "ou_bot";

/** An authenticated request. */
export interface ApiCall<Body = unknown> {
  identity: Identity;
  /** The user's open_id, or {@link APP_ID}. */
  actor: string;
  /** Whether the token may use `scope`, for a requirement that depends on the resource. */
  hasScope(scope: string): boolean;
  /** The origin that received the request, for URLs in the response. */
  origin: string;
  path: Record<string, string>;
  query: URLSearchParams;
  /** The JSON body, or a multipart body's fields. */
  body: Body;
}

/** The server interface that each domain uses. */
export interface Api {
  /**
   * Registers a route such as `GET /im/v1/chats/:chat_id`. `handler` returns the response's `data`, or a complete
   * `Response`. It runs only if the request satisfies the route's facts in `gateway/`: token kind, scopes, rate limit and
   * field types. With `requiredIdentity`, the other token kind is rejected even if the facts allow it.
   */
  addRoute<Body>(route: string, handler: (call: ApiCall<Body>) => unknown, requiredIdentity?: Identity): void;
  /** Sends an event to the app, if it has a webhook or a long connection. */
  emitEvent(type: string, event: object): void;
  /** Returns the tenant's current time in ms. */
  now(): number;
  /** Returns a unique id that starts with `prefix`. The sequence is deterministic. */
  generateId(prefix: string): string;
}

/** An API error, with Feishu's error code and HTTP status. */
export class ApiError extends Error {
  readonly code: number;
  readonly status: number;
  /** The `error` object of the response body, and additional response headers. */
  readonly extras: { details?: object; headers?: Record<string, string> };

  constructor(code: number, message: string, status = 400, extras: ApiError["extras"] = {}) {
    super(message);
    this.code = code;
    this.status = status;
    this.extras = extras;
  }
}

/** Returns a user's ids in the form that events use. */
export const serializeUserIds = (openId: string): Record<"open_id" | "union_id" | "user_id", string> => (
  { open_id: openId, union_id: openId.replace("ou_", "on_"), user_id: openId.replace("ou_", "") }
);

/** Fails the request with an {@link ApiError}. */
export function throwApiError(code: number, message: string, status?: number): never {
  throw new ApiError(code, message, status);
}

/** Returns the page that `page_size` and `page_token` select. Like Feishu, rejects a size above `maxPageSize`. */
export function getPage<T>(
  items: readonly T[],
  { query }: Pick<ApiCall, "query">,
  maxPageSize: number,
): { items: T[]; has_more: boolean; page_token?: string } {
  const pageSize = Number(query.get("page_size") ?? Math.min(maxPageSize, 20));
  const start = Number((query.get("page_token") ?? "at0").replace(/^at/, ""));
  if (!(pageSize >= 1 && pageSize <= maxPageSize && start >= 0)) throwApiError(99992402, "field validation failed");
  const end = start + pageSize;
  const has_more = end < items.length;
  return { items: items.slice(start, end), has_more, page_token: has_more ? `at${end}` : undefined };
}

/** Returns a function that runs `operation` once per idempotency key, and returns the first result for a repeat. */
export function createDeduplicator(): <T>(key: string | null | undefined, operation: () => T) => T {
  const results = new Map<string, unknown>();
  return <T>(key: string | null | undefined, operation: () => T): T => {
    if (!key) return operation();
    if (!results.has(key)) results.set(key, operation());
    return results.get(key) as T;
  };
}
