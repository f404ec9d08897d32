/**
 * The parameter and return types of handlers, codecs and views.
 * @module
 */
import type { Identity } from "../declaration/tools.ts";
import type { Json, UnknownRecord } from "../utils/json.ts";
import type { MaybePromise } from "../utils/types.ts";
import type { ToolProvider } from "../core/provider.ts";
import type { Caller } from "../core/caller.ts";
import type { ToolError } from "../core/errors.ts";
import type { FileSystem } from "../core/file_system.ts";
import type { ResultImage } from "../core/result.ts";
import type { AvailableTools } from "../core/available_tools.ts";
import type { ApiTypes, PlanBuilder, PreviewValue } from "./plan.ts";

/** One page of a list. */
export interface Page<Item, Header = unknown> {
  /** The page's items, in list order. */
  items: readonly Item[];
  /** The position of the next page. Undefined on the last page. */
  next?: string;
  /** The source of the result's header fields. */
  header?: Header;
  /** Set if this page replaces the requested one: its own position. None of its items has been returned before. */
  position?: string;
}

/** A list whose pages are fetched on demand. Its order must be stable across calls. */
export interface PageSource<Item, Header = unknown> {
  /**
   * Fetches the page at `position`, or the first page. `size` is a hint, and is constant across one listing. `skip` is the
   * number of that page's items that earlier calls returned; the pipeline removes them, so most sources ignore it.
   */
  (position: string | undefined, size: number, skip?: number): Promise<Page<Item, Header>>;
}

/** A lookup cache, scoped to one app, identity and user. */
export interface Cache {
  /** Returns the value of `key`, or undefined if it is missing or expired. */
  get<T>(key: string): T | undefined;
  /** Stores `value` for `ttlSeconds`, which is 300 by default. */
  set(key: string, value: unknown, ttlSeconds?: number): void;
}

/** The members of a handler context that do not depend on endpoint types. */
export interface BaseHandlerContext {
  /** The app that the tool belongs to. */
  readonly app: ToolProvider;
  /** The authenticated caller. */
  readonly caller: Caller;
  /** The tools that the caller may use. */
  readonly availableTools: AvailableTools;
  /** The identity that the call acts as. */
  readonly identity: Identity;
  /** The identity that the caller's reads prefer. It differs from `identity` if the tool does not support it. */
  readonly preferredIdentity: Identity;
  /** Whether the tool has side effects. If so, an inexact name match must be rejected. */
  readonly isWrite: boolean;
  /** Whether a user is signed in, regardless of `identity`. */
  readonly isSignedIn: boolean;
  /** The id of the user for whom the host acts. */
  readonly requester?: string;
  /** The time in epoch ms, fixed across a call and its later pages. Use it instead of `Date.now()`. */
  readonly now: number;
  /** Whether the call has a `page_token`, and so continues an earlier result. */
  readonly isContinuation: boolean;
  /** The IANA time zone for input times without an offset, and for times in results. */
  readonly timeZone: string;
  /** The maximum length of the result, in characters. */
  readonly budget: number;
  /** Whether a user will see this call's plan. If so, look up display names for it. */
  readonly isPreviewed: boolean;
  /** Whether `writeTargets` applies to this call. If so, look up the container of the resource that it changes. */
  readonly isLimited: boolean;
  /** The host's local files, if it has any. A handler writes them only through `plan`. */
  readonly fileSystem?: Omit<FileSystem, "writeFile">;
  /** The lookup cache. Prefer `cached`. */
  readonly cache: Cache;
  /** Returns a context that reads as `preferredIdentity`. Its `plan` still writes as `identity`. */
  usePreferredIdentity(): this;
  /** Returns the cached value of `key`. On a miss, calls `load` and caches its result. */
  cached<T>(key: string, load: () => Promise<T>, ttlSeconds?: number): Promise<T>;
  /**
   * Returns the result of `load`. The preconditions of one check share it by `key`, so that a plan with a precondition
   * for each batch reads a table once. Elsewhere it always calls `load`.
   */
  shareRead<T>(key: string, load: () => Promise<T>): Promise<T>;
  /** Adds a tip to the result: a next step, or what was omitted and how to fetch it. */
  tip(text: string): void;
  /** Like `tip`, for items that a limit omits and that no page token reaches. In a script, the call then throws. */
  reportTruncation(text: string): void;
  /** Declares a resource that the writes change, if no request identifies it. */
  target(id: string): void;
  /** Declares that a `writeTargets` entry equal to `alias` also allows `id`. */
  alias(id: string, alias: string): void;
  /** Marks the result as partial, with `error` as the failure of one step. */
  partial(error: ToolError): void;
  /** Marks the result as pending: a platform job is still running. Return the job's ticket in the data. */
  pending(): void;
  /** Sets the result's `detail`, which a UI receives and the model does not. */
  detail(value: unknown): void;
  /** Sets the `image` of a read's result. */
  attachImage(image: ResultImage): void;
  /** Waits `ms` between polls and returns true. Returns false immediately if the deadline is too close. */
  wait(ms: number): Promise<boolean>;
  /** Downloads a file. The URL's host must be in the `fetchHosts` setting or in `extraHosts`. */
  download(url: string, extraHosts?: readonly string[]): Promise<File>;
}

/** The context of a call that may use the endpoints `Endpoint`. It can only read; a write goes into `plan`. */
export interface HandlerContext<Api extends ApiTypes, Endpoint extends keyof Api> extends BaseHandlerContext {
  /** Sends a read request and returns the response's data. The pipeline handles authentication and retries. */
  readonly call: <Id extends Endpoint>(
    endpoint: Id,
    request: Api[Id] extends { writes: true } ? never : Api[Id]["request"],
  ) => Promise<Api[Id]["reply"]>;
  /** The plan of a write tool. In a read tool and while a plan runs, the preview methods do nothing and the rest throw. */
  readonly plan: PlanBuilder<Api, Endpoint, HandlerContext<Api, Endpoint>>;
  /** Whether the caller has an identity that `endpoint` accepts. */
  readonly can: (endpoint: Endpoint) => boolean;
  /** Yields the items of each page, using the maximum page size. */
  readonly each: <Id extends Endpoint>(endpoint: Id, request: Api[Id]["request"]) => AsyncIterable<Api[Id]["item"][]>;
  /** Returns all items. Throws `too_large` if there are more than `limit` (10,000 by default), and never truncates. */
  readonly all: <Id extends Endpoint>(
    endpoint: Id,
    request: Api[Id]["request"],
    limit?: number,
  ) => Promise<Api[Id]["item"][]>;
  /** Wraps a paginated endpoint as a list tool's result. `convert` transforms each page's items. */
  readonly pages: <Id extends Endpoint, Item = Api[Id]["item"]>(
    endpoint: Id,
    request: Api[Id]["request"],
    convert?: (items: Api[Id]["item"][]) => readonly Item[] | Promise<readonly Item[]>,
  ) => PageSource<Item, Api[Id]["reply"]>;
}

/** The return value of a list tool's handler: a `PageSource`, or all of the items. */
export type ListResult<Item, Header> = PageSource<Item, Header> | Omit<Page<Item, Header>, "next"> | readonly Item[];

/**
 * The return value of an events tool's handler. It converts one event to result fields, to which the pipeline adds `type`,
 * `cursor` and `time`. It returns undefined, or throws a denial, for an event that the caller must not receive.
 */
export type EventConverter<Item> = (
  event: { type: string; payload: UnknownRecord },
) => Promise<Partial<Item> | undefined>;

/** The handler type for a tool's generated types. */
export type HandlerOf<
  Api extends ApiTypes,
  Tool extends { args: unknown; calls: keyof Api; list: boolean; result: unknown; header: unknown },
> = (
  args: Tool["args"],
  context: HandlerContext<Api, Tool["calls"]>,
) => MaybePromise<
  Tool extends { events: true } ? EventConverter<Tool["result"]>
    : Tool["list"] extends true ? ListResult<Tool["result"], Tool["header"]>
    : Tool["result"]
>;

/** An argument after a codec has resolved it. */
export interface Resolved<Value> {
  /** The value passed to the handler or the request. */
  value: Value;
  /** What the preview shows, such as the entity with its name. The input by default. */
  shown?: PreviewValue;
}

/** The parameter that a codec is resolving. */
export interface CodecParameter {
  /** The parameter's name. */
  name: string;
  /** The codec options from the parameter's declaration. */
  options?: Json;
  /** The arguments declared before it, already resolved. */
  resolvedArgs: UnknownRecord;
  /** All of the call's arguments, unresolved and with defaults applied. */
  args?: UnknownRecord;
}

/** The function type for a codec's generated types. A batch codec receives all items of a list in one call. */
export type CodecOf<
  Api extends ApiTypes,
  Codec extends { calls: keyof Api; value: unknown },
  Batch extends boolean = false,
> = (
  input: Batch extends true ? string[] : string,
  context: HandlerContext<Api, Codec["calls"]>,
  param: CodecParameter,
) => MaybePromise<Batch extends true ? Resolved<Codec["value"]>[] : Resolved<Codec["value"]>>;

/** The function type for a view's generated types. It receives all of a result's values, and must keep their order. */
export type ViewOf<Api extends ApiTypes, View extends { takes: unknown; calls: keyof Api; gives: unknown }> = (
  values: View["takes"][],
  context: HandlerContext<Api, View["calls"]>,
) => MaybePromise<(View["gives"] | undefined)[]>;

/** Platform-independent endpoint types. */
export type AnyApi = Record<string, { request: UnknownRecord; reply: unknown; item: unknown }>;
/** A plan builder whose endpoints are checked only at run time. */
export type AnyPlanBuilder = PlanBuilder<Record<string, AnyApi[string] & { writes: true }>, string, AnyContext>;
/** A context whose endpoints are checked only at run time. */
export type AnyContext = HandlerContext<AnyApi, string>;
