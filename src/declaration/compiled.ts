/**
 * The types of the constants that the generator emits and the runtime serves.
 * @module
 */
import type {
  CommonDeclaration,
  Decisions,
  Endpoints,
  Events,
  HttpMethod,
  Identity,
  Language,
  Rates,
  Risk,
  Views,
} from "./tools.ts";
import type { Json, Path, Scalar, UnknownRecord } from "../utils/json.ts";
import type { ParamKind } from "./params.ts";

/** The subset of JSON Schema that every provider accepts. */
export type Schema = {
  type?: "string" | "integer" | "number" | "boolean" | "array" | "object";
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: string[];
  default?: Json;
  minimum?: number;
  maximum?: number;
};

/** How one argument is validated, resolved and bound to a request. */
export interface ParamSpec {
  /** How the argument is parsed. */
  kind: ParamKind;
  /** Whether the argument is required. */
  required?: true;
  /** The value to use when the argument is omitted. */
  default?: Json;
  /** The minimum value, string length or item count. */
  min?: number;
  /** The maximum value, string length or item count. */
  max?: number;
  /** Maps each choice to the value that is sent for it. */
  values?: Readonly<Record<string, Scalar>>;
  /** The spec of a list's items. */
  item?: ParamSpec;
  /** The specs of an object's fields. */
  fields?: Readonly<Record<string, ParamSpec>>;
  /** The codec that resolves the argument. */
  codec?: { name: string; options?: Json; implied?: boolean };
  /** The type to convert the value to, if the endpoint's field has a different type. */
  cast?: "string" | "number";
  /** The value to send, with the argument substituted for `"$"`. */
  template?: Json;
  /** Serializes the value to one string. */
  encode?: "json" | { join: string };
  /** The request fields to set. With `part`, a field gets that property of the resolved value. */
  bind?: readonly { at: Path; part?: string }[];
}

/** One field of a result. */
export interface FieldSpec {
  /** The field's name in the result. */
  key: string;
  /** The path of the source value, if it differs from `key`. */
  path?: Path;
  /** The nested fields of an object, or of each object in an array. */
  fields?: readonly FieldSpec[];
  /** The name of the view that formats the value. */
  view?: string;
  /** Maps each of the platform's codes to a label. */
  labels?: Readonly<Record<string, string>>;
  /** Set if the value's keys are user data, so that it is returned unfiltered. */
  open?: true;
  /** Set if the field is returned even when it is empty. */
  always?: true;
}

/** How to paginate an endpoint. Request paths start with `query` or `body`. */
export interface PagingSpec {
  /** The response field that holds the items. */
  items: Path;
  /** The request field for the cursor. */
  cursor: Path;
  /** The kind of cursor: a token from the previous response, an item offset, or a page number. */
  style: "token" | "offset" | "page";
  /** The cursor of the first page, if the endpoint requires one. */
  first?: string | number;
  /** The request field for the page size. */
  size?: Path;
  /** Which of the `size` and `cursor` fields are sent as strings. */
  quoted?: readonly ("size" | "cursor")[];
  /** The minimum page size. */
  minSize: number;
  /** The maximum page size. */
  maxSize: number;
  /** The response field that holds the next page's token. */
  next?: Path;
  /** The response field that is true if more pages exist. */
  more?: Path;
  /** The response field that is true on the last page. */
  last?: Path;
}

/** At most `count` requests in any interval of `seconds`. */
export interface RateWindow {
  /** The maximum number of requests. */
  count: number;
  /** The length of the window. */
  seconds: number;
}

/** A rate limit, as it applies to one endpoint. */
export interface RateLimitSpec {
  /** The limit's key in the `rates` export. */
  name: string;
  /** All of them apply. */
  windows: readonly RateWindow[];
  /** Set if the requests to all endpoints with this limit are counted together. */
  shared?: true;
  /** The request field that identifies the resource, if each resource is counted separately. */
  keyField?: Path;
  /** The delimiter in `keyField`, if it lists several resources. */
  separator?: string;
}

/** What the transport needs to call one endpoint. */
export interface EndpointSpec {
  /** The dotted method name. */
  id: string;
  /** The HTTP method. */
  http: HttpMethod;
  /** The URL path, with `:name` for each path parameter. */
  route: string;
  /** The identities whose tokens the endpoint accepts. */
  identities: readonly Identity[];
  /** The scopes of which any one is sufficient, narrowest first. */
  scopes: readonly string[];
  /** Replaces `scopes` for a user token. */
  userScopes?: readonly string[];
  /** Whether a tool that has it as a lookup does not require its scope, because other tools enable that lookup. */
  isOptionalLookup?: boolean;
  /** Scopes that are required in addition to one of `scopes`. */
  extraScopes?: Partial<Record<Identity, readonly string[]>>;
  /** Whether the endpoint has side effects. */
  writes?: true;
  /** Marks an upload that has no visible effect until a later write references it. */
  staging?: true;
  /** Set if the endpoint is paginated. */
  paging?: PagingSpec;
  /** The request field for an idempotency key. */
  key?: Path;
  /** How long the platform remembers that key. */
  keySeconds?: number;
  /** The path parameter that identifies a resource whose writes must be serialized. */
  serial?: string;
  /** The name of an optional profile credential that the endpoint requires. */
  credential?: string;
  /** Whether the request body is multipart. */
  upload?: true;
  /** Whether the response is a file. */
  download?: true;
  /** The rate limits that requests are paced to. */
  rates?: readonly RateLimitSpec[];
}

/** What the pipeline needs to run one tool. */
export interface ToolSpec {
  /** `domain.verb_noun`. */
  name: string;
  /** The display name. */
  title: string;
  /** The description that the model reads. */
  description: string;
  /** Determines which allow-list enables the tool, and whether it requires approval. */
  risk: Risk;
  /** The identities that the tool can run as. */
  identities: readonly Identity[];
  /** Whether the tool may modify or delete existing data. */
  destructive?: true;
  /** Whether the tool uses only the generated constants and sends no request. */
  local?: true;
  /** Whether the tool saves local files, and so requires a file system. */
  savesFiles?: true;
  /** The `lookups` that the handler calls as the preferred identity. */
  preferredLookups?: readonly string[];
  /**
   * Marks a tool of a mounted server. It has no `params`, and the pipeline neither resolves nor removes any argument.
   */
  remote?: true;
  /** How to undo a write, or `false` if it cannot be undone. */
  undo?: string | false;
  /** Set if `undo_write` can reverse it: those of `lookups` that only its undo may use. */
  undoCalls?: readonly string[];
  /** The JSON Schema of the arguments. */
  inputSchema: Schema;
  /** The JSON Schema of the result's data. */
  outputSchema: Schema;
  /** How the pipeline processes each argument. */
  params: Readonly<Record<string, ParamSpec>>;
  /** Parameter groups. Exactly one argument of each group is required. */
  oneOf?: readonly (readonly string[])[];
  /** Parameter groups. At least one argument of each group is required. */
  someOf?: readonly (readonly string[])[];
  /** The ids of the endpoints that the tool requires. */
  calls: readonly string[];
  /** The ids of the endpoints that the tool calls conditionally. */
  lookups: readonly string[];
  /** The scopes that the tool needs in addition to those of its endpoints. */
  extraScopes?: readonly string[];
  /** The constant fields of the request, for a tool without a handler. */
  fixed?: UnknownRecord;
  /** The request field for the update mask, which lists the body fields being set. */
  mask?: Path;
  /** The path of the response object that `returns` selects from. */
  from?: Path;
  /** The response path of a list's items. Empty if a handler supplies them. */
  list?: Path;
  /** The allow-list of result fields. For a list it describes one item. */
  returns: readonly FieldSpec[];
  /** Result fields that are returned alongside a list's items. */
  header?: readonly FieldSpec[];
  /** The name of a text field in the result that is paginated when it exceeds the size limit. */
  long?: string;
  /** The events that the tool delivers, by type. */
  events?: Events;
  /** Response fields that list failed items. */
  partialIf?: readonly Path[];
  /** The keys in {@link DomainSpec.code} of the tool's handler, codecs and views. */
  uses: readonly string[];
}

/** One domain's tools, the endpoints that they call, and their lazily loaded code. */
export interface DomainSpec {
  /** Keyed by dotted name. */
  tools: Readonly<Record<string, ToolSpec>>;
  /** Keyed by endpoint id. */
  endpoints: Readonly<Record<string, EndpointSpec>>;
  /** Keyed `Handler:name`, `Codec:name`, `BatchCodec:name` or `View:name`. */
  code: Readonly<Record<string, () => Promise<unknown>>>;
}

/** The fields of a tool that are available without loading its domain. */
export interface ToolMetadata extends Pick<CommonDeclaration, "presets" | "role" | "needs"> {
  /** The tool's risk. */
  risk: Risk;
  /** The identities that the tool can run as. */
  identities: readonly Identity[];
}

/** The presets whose tools are listed when there are too many to list all, in priority order. */
export const LISTED_PRESETS: readonly string[] = ["default", "everyday"];

/** The data that only the exports and the discovery tools read. */
export interface ToolDocumentation {
  /** Each tool's keywords, example and usage notes. */
  tools: Readonly<
    Record<
      string,
      & Pick<CommonDeclaration, "keywords" | "example" | "presets" | "role" | "needs">
      & { lowerRisk?: string; undoEffect?: string; affordance?: UnknownRecord }
    >
  >;
  /** The source of each endpoint's contract. */
  endpoints: Readonly<Record<string, { origin: "sdk" | "manual"; unconfirmed?: string }>>;
  /** Markdown, by domain or by `domain/topic`. */
  guides: Readonly<Record<string, string>>;
  /** Which API areas have tools, and the reason for each that has none. */
  decisions: Decisions;
}

/** Every method of a platform's API with the tools that call it, and their search index. */
export interface Catalog {
  /** Keyed by dotted name. */
  methods: Readonly<Record<string, readonly [http: string, route: string, request: string, ...tools: string[]]>>;
  /** The serialized search index. */
  index: string;
}

/**
 * A JSON type. `[item]` is an array, and a number is an index into {@link ReplyTypes.definitions}. In an object, a key
 * that ends in `!` is required, and the key `*` makes it a map.
 */
export type ReplyType =
  | "string"
  | "number"
  | "boolean"
  | "unknown"
  | number
  | readonly [item: ReplyType]
  | { readonly [key: string]: ReplyType };

/** The declared reply types, which only the self-test loads. */
export interface ReplyTypes {
  /** The object types, each stored once. */
  definitions: readonly ReplyType[];
  /** The type of each endpoint's reply, by endpoint id. */
  endpoints: Readonly<Record<string, ReplyType>>;
}

/** The complete description of a platform's tools, from which every export is built. */
export interface PlatformManifest {
  /** The profile's name. */
  platform: string;
  /** The names by which people know the platform. */
  platformTitles: readonly string[];
  /** Every tool, including disabled ones. */
  tools: readonly ToolSpec[];
  /** The endpoints that the tools call, by id. */
  endpoints: Readonly<Record<string, EndpointSpec>>;
  /** Guides, examples and decisions. */
  documentation: ToolDocumentation;
}

/** All of a platform's tools. */
export interface Registry {
  /** Each tool's metadata, by tool name. */
  contracts: Readonly<Record<string, ToolMetadata>>;
  /** Loads each domain. */
  domains: Readonly<Record<string, () => Promise<{ default: DomainSpec }>>>;
  /** Each domain's routing line, a one-line summary of its purpose. */
  routing: Readonly<Record<string, string>>;
  /**
   * The specs of the tools in {@link LISTED_PRESETS} and of the discovery tools, so that a typical listing loads no
   * domain.
   */
  listed?: DomainSpec["tools"];
  /** Loads the tools' search index. */
  search(): Promise<{ index: string }>;
  /** Loads the guides and examples. */
  manual(): Promise<{ manual: ToolDocumentation }>;
  /** Loads the list of the API's methods. */
  catalog(): Promise<Catalog>;
  /** Loads the texts of previews. A registry that release 0.1.0 generated has none. */
  translations?(): Promise<{ translations: Translations }>;
  /** Loads the platform's codecs and views, which an extension's tools may also use. */
  shared(): Promise<Pick<DomainSpec, "code">>;
}

/** The declarations that an extension project inherits from an already generated platform. */
export interface Base {
  /** The platform's tool names. */
  tools: readonly string[];
  /** The platform's endpoint declarations. */
  endpoints: Endpoints;
  /** The platform's view declarations. */
  views: Views;
  /** The platform's decision for each API area. */
  decisions: Decisions;
  /** The platform's rate limits. */
  rates?: Rates;
  /** The code keys of the platform's codecs and views. */
  code: readonly string[];
}

/** Converts a tool name to the form that clients see. Model providers reject dots. */
export const toWireName = (name: string): string => name.replaceAll(".", "_");

/** Returns the part of a tool name before the dot. */
export const getDomain = (name: string): string => name.slice(0, name.indexOf("."));

/** Returns the first paragraph after a guide's title, which summarizes the domain. */
export const extractRoutingLine = (guide: string): string =>
  (guide.split(/\n\s*\n/)[1] ?? "").trim().replace(/\s+/g, " ");

/** The texts of previews, by `domain.tool.key`, `domain.key` or `key`. */
export type Translations = Readonly<Record<string, Readonly<Record<Language, string>>>>;
