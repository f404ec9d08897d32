import type { ApprovalCardFormat } from "./approval_card.ts";
import type { Base, EndpointSpec } from "./compiled.ts";
import type { ErrorInfo } from "./errors.ts";
import type { EventProtocol } from "./event_protocol.ts";
import type { HttpMethod, Identity, Language } from "./tools.ts";
import type { UnknownRecord } from "../utils/json.ts";

/** An app's id and secrets, keyed by the names in {@link Profile.credentials}. */
export type Credentials = Readonly<Record<string, string | undefined>>;

/** A request before serialization. */
export interface ApiRequest {
  /** The values of the route's parameters. */
  path?: UnknownRecord;
  /** The query parameters. */
  query?: UnknownRecord;
  /** Sent as JSON, or as multipart form data for an upload. */
  body?: unknown;
}

/** A response with its body parsed. */
export interface ApiReply {
  /** The HTTP status. */
  status: number;
  /** The HTTP headers. */
  headers: Headers;
  /** The parsed JSON, or undefined if the body is not JSON. */
  body: unknown;
}

/** The endpoint, identity and app of a request, for signing it and for writing error hints. */
export interface RequestContext {
  /** The endpoint being called. */
  endpoint: EndpointSpec;
  /** The identity that the request acts as. */
  identity: Identity;
  /** The app's credentials. */
  credentials: Credentials;
  /** The app's `baseUrl` setting. */
  baseUrl: string;
  /** The `signInHint` of the caller's login. */
  signInHint?: string;
}

/** A failed response, and how the transport must handle it. */
export interface RequestFailure {
  /** Returned to the model if the request is not retried. */
  error: ErrorInfo;
  /**
   * `fail`, `refresh_token` and `backoff` assert that the request had no effect; the last two retry it, with a new token
   * or after a delay. Use `outcome_unknown` whenever the response does not prove that, such as HTTP 200 with no
   * recognizable error code: a write is then retried only if it has an idempotency key.
   */
  retryAction: "fail" | "refresh_token" | "backoff" | "outcome_unknown";
  /** The delay that the platform requests before a retry. */
  retryAfterSeconds?: number;
}

/** The facts that the pipeline needs about any source of tools, whether a platform or a mounted server. */
export interface ProviderProfile {
  /** In lower case. In upper case, it is the prefix of the provider's environment variables. */
  name: string;
  /** The name shown to people. */
  title: string;
  /** The platform's other names, which trigger its skills. */
  otherTitles?: readonly string[];
  /** Returns the name that error messages use for a setting, if that is not its environment variable. */
  getSettingName?(key: string): string;
  /**
   * Loads the format of approval cards, if the platform has them.
   * @internal
   */
  loadApprovalCardFormat?(): Promise<ApprovalCardFormat>;
  /** The default of the `baseUrl` setting. */
  baseUrl?: string;
  /** The default of the `timeZone` setting, as an IANA name. If omitted, the default is the host's time zone. */
  timeZone?: string;
  /** Returns the default of the `language` setting for an API origin. If omitted, the default is `zh`. */
  getDefaultLanguage?(baseUrl: string): Language;
  /** Request fields that identify the resource which a write changes. */
  targetFields: readonly string[];
  /** Global patterns that match the provider's access tokens. Matches are redacted from errors, logs and approvals. */
  tokenPatterns?: readonly RegExp[];
  /**
   * A global pattern for the `maskPhones` option. Its two groups capture the leading and trailing digits that stay
   * visible. The default matches any 11-digit number, with or without a country code.
   */
  phonePattern?: RegExp;
  /** Returns the hint, with a link, for a handler's error whose `required_scopes` the token lacks. */
  getScopeHint?(context: Omit<RequestContext, "endpoint">, scopes: readonly string[]): string;
}

/** The facts that the engine needs about a platform at run time. */
export interface Profile extends ProviderProfile {
  /** The API's default origin. */
  baseUrl: string;
  /** The app's credentials, by option name. The one with the role `id` identifies the app. */
  credentials: Readonly<Record<string, { role: "id" | "secret" | "plain"; optional?: true }>>;
  /**
   * The platform's event delivery, if it has one, and the credential without which a webhook cannot be authenticated.
   * @internal
   */
  events?: { webhookCredential: string; loadProtocol(): Promise<EventProtocol> };
  /** Builds the request for an app token. `credential` is the one named by the endpoint that needs the token. */
  tokenRequest(credentials: Credentials, credential?: string): ApiRequest & { http: HttpMethod; route: string };
  /** Extracts the token from a successful response, and the number of seconds for which it may be used. */
  readToken(body: UnknownRecord): { token: unknown; seconds: number };
  /** Adds `token` to `request`. */
  sign(
    request: { query: URLSearchParams; headers: Record<string, string> },
    token: string,
    context: RequestContext,
  ): void;
  /** Returns the data of a successful response, or the failure. */
  read(reply: ApiReply, context: RequestContext): { data: UnknownRecord } | RequestFailure;
}

/** The HTTP route of one method of a platform's SDK. */
export interface SdkRoute {
  /** The HTTP method. */
  http: HttpMethod;
  /** The path, with `:name` for each parameter. */
  route: string;
}

/** The facts that the generator needs about a platform. */
export interface BuildProfile extends Partial<Pick<Profile, "title" | "otherTitles">> {
  /** The platform's name, as in its {@link Profile}. */
  name: string;
  /** If an endpoint's name contains one of these words, a tool that calls it must be high risk. */
  dangerWords: readonly string[];
  /** Candidate field names for each pagination role. The first one that an endpoint has is used. */
  paging: Readonly<Record<"items" | "size" | "cursor" | "next" | "more", readonly string[]>>;
  /** Loads an already generated platform, which the project's tools then extend. */
  base?(): Promise<{ base: Base }>;
  /** How to extract endpoints from the platform's SDK, if it has one. */
  sdk?: {
    /** The declaration file that types the client's methods, as a module specifier. */
    types: string;
    /** The keys of the query and body in a method's payload, and of the data in its response. */
    parts: Readonly<Record<"query" | "body" | "data", string>>;
    /** The names of binary types, and the member that identifies a response as a download. */
    bytes: { types: readonly string[]; member: string };
    /**
     * Calls every SDK method with a recording HTTP client, and returns the routes by dotted method name.
     * `requirePackage` loads the project's own copy of the SDK.
     */
    capture(requirePackage: (specifier: string) => unknown): Promise<Record<string, SdkRoute>>;
  };
}
