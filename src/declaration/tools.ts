import type { Json, UnknownRecord } from "../utils/json.ts";
import type { Param } from "./params.ts";
import type { Returns, ViewDeclaration } from "./returns.ts";

/** The identity of a call: the app, or a signed-in user. */
export type Identity = "tenant" | "user";
/** A write is high risk if it deletes or overwrites data, widens access, or makes a decision on a user's behalf. */
export type Risk = "read" | "write" | "high-risk-write";
/** The risk levels, in ascending order. */
export const RISKS: readonly Risk[] = ["read", "write", "high-risk-write"];
/** The HTTP methods that endpoints use. */
export type HttpMethod = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Overrides the profile's default pagination fields for one endpoint. Field names are dotted paths. */
export interface PagingFacts {
  /** The response field that holds the items. */
  items?: string;
  /** The request field for the page size. */
  size?: string;
  /** The request field for the cursor. */
  cursor?: string;
  /** The kind of cursor: a token from the previous response (the default), an item offset, or a page number. */
  style?: "token" | "offset" | "page";
  /**
   * The cursor of the first page, if the endpoint requires one. The default is 0 for offsets and 1 for page numbers.
   */
  first?: string | number;
  /** The response field that holds the next page's token. */
  next?: string;
  /** The response field that is true if more pages exist. */
  more?: string;
  /** The response field that is true on the last page. */
  last?: string;
}

/** The endpoint metadata that the SDK lacks. Types are TypeScript source text, and override the SDK's types. */
export interface EndpointFacts {
  /** The identities whose tokens the endpoint accepts. */
  as: Identity | "both";
  /** The scopes of which any one is sufficient. The first is the narrowest, and is the recommended one. */
  scopes: readonly string[];
  /** Replaces `scopes` for a user token. */
  userScopes?: readonly string[];
  /** Whether a tool that has it as a lookup does not require its scope, because other tools enable that lookup. */
  isOptionalLookup?: boolean;
  /** Scopes that are required in addition to one of `scopes`, for fields or cases that the tools rely on. */
  extraScopes?: Partial<Record<Identity, readonly string[]>>;
  /** Marks a POST that has no side effects. */
  reads?: true;
  /** Marks an upload that has no visible effect until a later write references it, and so is not a partial success. */
  staging?: true;
  /** The maximum page size. Setting it marks the endpoint as paginated. */
  pageSize?: number;
  /** The minimum page size. The default is 1. */
  minPageSize?: number;
  /** The pagination fields that differ from the profile's defaults. */
  paging?: PagingFacts;
  /** The request field for an idempotency key. */
  key?: string;
  /** How long the platform remembers an idempotency key. 300 by default. */
  keySeconds?: number;
  /** The path parameter that identifies a resource whose writes must be serialized. */
  serial?: string;
  /** The name of an optional profile credential that the endpoint requires. */
  credential?: string;
  /** Method and route of an endpoint that the SDK lacks, such as `GET /things/:id`. */
  manual?: `${HttpMethod} /${string}`;
  /** The query's type. */
  query?: string;
  /** The body's type. A `Blob` field makes the request a multipart upload. */
  body?: string;
  /** The response's type. `Blob` makes the request a download. */
  reply?: string;
  /** The source of the contract, if it is in neither the SDK nor the platform's API reference. */
  unconfirmed?: string;
}

/** A rate limit of the platform. A request waits until every window of every limit that applies to it has capacity. */
export interface RateLimit {
  /** The maximum number of requests in any second. */
  perSecond?: number;
  /** The maximum number of requests in any minute. */
  perMinute?: number;
  /** The maximum number of requests in any hour. */
  perHour?: number;
  /** Endpoint ids. `a.{b,c}` stands for `a.b` and `a.c`, and a final `*` matches any suffix. */
  endpoints: readonly string[];
  /** Counts the requests to all of `endpoints` together. By default each endpoint is counted separately. */
  shared?: true;
  /** The request field that identifies a resource, if the limit applies to each resource and not to the app. */
  keyField?: string;
  /** The delimiter in `keyField`, if it lists several resources. */
  separator?: string;
}

/** One type of event. Its result fields are in the `returns` of the tool that declares it. */
export interface EventDeclaration {
  /** A caller receives the event only if it may use a read tool of this domain. */
  domain: string;
  /** The scopes that the app needs to receive the event. All of them are required. */
  scopes: readonly string[];
  /** The endpoints that the handler calls for this event, such as to check a user's access. */
  lookups?: readonly string[];
  /** The writes that cause the event, and the dotted paths of the id by which a caller's own write is recognized. */
  echo?: { endpoints: readonly string[]; responseId: string; payloadId: string };
}

/** Event declarations, by the platform's name for each type. */
export type Events = Readonly<Record<string, EventDeclaration>>;

/** The fields common to read and write tools. */
export interface CommonDeclaration {
  /**
   * A short English description: what the tool does, when to prefer it to a similar tool, and where its ids come from.
   */
  description: string;
  /** Additional search terms, Chinese first. */
  keywords: readonly string[];
  /** The required endpoints, from which identities and scopes are derived. A tool without a handler has exactly one. */
  calls: readonly string[];
  /** Additional required endpoints of a handler, by identity, if the platform has different ones for each. */
  callsAs?: Readonly<Record<Identity, readonly string[]>>;
  /** Endpoints that a handler calls conditionally. They do not restrict the tool's identities. */
  lookups?: readonly string[];
  /** Field-level scopes of `calls` that only this tool needs. Those that every caller needs belong to the endpoint. */
  extraScopes?: readonly string[];
  /** Restricts the tool to a subset of the identities that its calls support. */
  identities?: readonly Identity[];
  /** The parameters, by the names that the model uses. */
  params?: Readonly<Record<string, Param>>;
  /** Groups of optional parameters. Exactly one argument of each group is required. */
  oneOf?: readonly (readonly string[])[];
  /** Groups of optional parameters. At least one argument of each group is required. */
  someOf?: readonly (readonly string[])[];
  /** Constant request fields, by dotted path. */
  fixed?: Readonly<Record<string, Json>>;
  /** Set if the tool is implemented by the export typed `Handler<name>`. */
  handler?: true;
  /** The path of the response object that `returns` selects from. */
  from?: string;
  /** The allow-list of result fields. For a list it describes one item. */
  returns?: Returns;
  /** The presets that include the tool, without the `@` prefix. */
  presets?: readonly string[];
  /** Marks a built-in tool. The pipeline itself runs all of them except `search`. */
  role?: "search" | "dispatcher" | "batch" | "undo" | "history" | "script" | "events";
  /** The events that a tool with the role `events` delivers. Its handler returns the function that converts one. */
  events?: Events;
  /** A host capability without which the tool is unavailable. */
  needs?: "retriever";
  /** Valid example arguments: ids, inline content or the platform's own links. */
  example: UnknownRecord;
}

/** A tool without side effects. */
export interface ReadDeclaration extends CommonDeclaration {
  /** Marks the tool as a read. */
  effect: "read";
  /**
   * Makes the result a list: the response path of the array, or `true` for a paginated endpoint's or a handler's items.
   */
  list?: string | true;
  /** Result fields that are returned alongside a list's items, such as a total. */
  header?: Returns;
  /** The name of a text field in the result that is paginated when it exceeds the size limit. */
  long?: string;
}

/** A tool with side effects. */
export interface WriteDeclaration extends CommonDeclaration {
  /** The risk level. */
  effect: "write" | "high-risk-write";
  /** How to reverse it with other tools, for a model, or `false` if that is impossible. */
  undo: string | false;
  /** The endpoints that its `plan.undo` operations call. Set it if and only if `undo_write` can reverse the tool. */
  undoCalls?: readonly string[];
  /**
   * MCP's `destructiveHint`: false if the tool only adds, true if it may change or remove what exists. By default it is
   * true for a high-risk tool, and for one with an endpoint whose method or name implies an update.
   */
  destructive?: boolean;
  /** Set if the handler saves local files. The tool then needs no write endpoint, and is destructive by default. */
  savesFiles?: true;
  /** The `lookups` that the handler calls as the preferred identity, whose scopes that identity then needs too. */
  preferredLookups?: readonly string[];
  /** The reason that the tool is not high risk, although an endpoint's method or name implies it. */
  lowerRisk?: string;
  /** The request field for the update mask, which lists the body fields being set. */
  mask?: string;
  /** Response fields that list failed items. The result is partial if any is non-empty. */
  partialIf?: readonly string[];
}

/** The declaration of one tool. */
export type ToolDeclaration = ReadDeclaration | WriteDeclaration;
/** The `tools` export of a curation module, by `domain.verb_noun`. */
export type Tools = Readonly<Record<string, ToolDeclaration>>;
/** The `endpoints` export of a curation module, by SDK method. */
export type Endpoints = Readonly<Record<string, EndpointFacts>>;
/** The `rates` export of a curation module, by a name for each limit. */
export type Rates = Readonly<Record<string, RateLimit>>;
/** The `views` export of a curation module, by type name. */
export type Views = Readonly<Record<string, ViewDeclaration>>;

/** Whether an API area has tools. `keywords` let the capability lookup find an area that has none. */
export type Decision =
  | { state: "curated"; reason?: string; keywords?: readonly string[] }
  | { state: "deferred" | "forbidden"; reason: string; keywords?: readonly string[] };
/** The `decisions` export of a curation module, by API area: the first segment of an endpoint id. */
export type Decisions = Readonly<Record<string, Decision>>;

/** The languages of previews and prompts. */
export type Language = "zh" | "en";
