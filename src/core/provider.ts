/**
 * The interface between the pipeline and a source of tools. A platform's `App` and a `Mount` both implement it.
 * @module
 */
import type { EndpointSpec, Registry, ToolMetadata, ToolSpec } from "../declaration/compiled.ts";
import type { ApiRequest, Credentials, Profile, ProviderProfile } from "../declaration/profile.ts";
import type { Identity } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { Fetch } from "../utils/types.ts";
import type { Caller, UserLogin } from "./caller.ts";
import type { Deadline } from "./deadline.ts";
import type { ToolError } from "./errors.ts";
import type { EventHub, EventHubOptions } from "./event_hub.ts";
import type { AppSettings } from "./settings.ts";

/** A platform's profile and its generated tools. */
export interface Platform {
  /** The facts that the engine needs at run time. */
  profile: Profile;
  /** The generated tools. */
  registry: Registry;
}

/** The per-call state that sending a request reads and updates. */
export interface SendOptions {
  /** The identity that the request acts as. */
  identity: Identity;
  /** Required if `identity` is `user`. */
  login?: UserLogin;
  /** Bounds the request and its retries. */
  deadline: Deadline;
  /** Replaces `deadline` for the wait for a rate limit, so that a write can be cancelled before it is sent. */
  pacingDeadline?: Deadline;
  /** Consumes the response of a download, instead of reading it into memory. It is called again for a retry. */
  receiveFile?: (response: Response) => Promise<File>;
  /** Receives every token that is used, so that the result can be redacted. */
  secrets: Set<string>;
  /** The call's counts of requests sent and writes applied. */
  usage: { requests: number; writes: number };
}

/** A tool that is ready to run. */
export interface LoadedTool {
  /** Its declaration. */
  spec: ToolSpec;
  /** The endpoints that it may call, by id. */
  endpoints: Readonly<Record<string, EndpointSpec>>;
  /** Its handler, codecs and views, by the keys in `spec.uses`. */
  code: Readonly<Record<string, unknown>>;
  /** Validates and normalizes the arguments. Throws one `ToolError` that lists every problem. */
  parseArguments(input: unknown): UnknownRecord;
  /** Sends one request, and returns the response's data. */
  send(endpoint: EndpointSpec, request: ApiRequest, options: SendOptions & { caller: Caller }): Promise<unknown>;
}

/** What a provider knows about a tool name without I/O. */
export interface ToolMatch {
  /** The dotted name. */
  name: string;
  /** The tool's risk, identities and presets. */
  metadata: ToolMetadata;
}

/** The caller for whom tools are being listed or resolved. */
export interface ToolLookupContext {
  /** Selects the connection to a remote server. */
  caller: Caller;
  /** Cancels a request to a remote server. */
  signal?: AbortSignal;
  /** Reports a problem to the operator. The model does not see it. */
  reportError(problem: unknown): void;
}

/** A source of tools. `Types` maps each tool's name to its argument and result types. */
export interface ToolProvider<Types = unknown> {
  /** Carries `Types` for the compiler. It does not exist at run time. */
  readonly types?: Types;
  /** Unique within a toolkit: a platform's app id, or a mount's prefix. */
  readonly id: string;
  /** Shared by all providers of one platform. */
  readonly profile: ProviderProfile;
  /** Validated, with defaults applied. */
  readonly settings: AppSettings;
  /** The app's id and secrets, by option name. Empty for a mount. */
  readonly credentials: Credentials;
  /** Strings that must never appear in a result or a log. */
  readonly secrets: readonly string[];
  /** The statically known tools, enabled or not, by dotted name. */
  readonly tools: Readonly<Record<string, ToolMetadata>>;
  /** The names in `tools` that the settings enable, sorted. */
  readonly enabled: ReadonlySet<string>;
  /** One line of instructions for each domain. */
  readonly routing: Readonly<Record<string, string>>;
  /** The domain of the tools that are discovered at run time, if there are any. No other provider may use it. */
  readonly dynamicDomain?: string;
  /** The generated search index and documentation, which the discovery tools read. */
  readonly registry?: Registry;
  /** Replaces the global `fetch` for downloads of external files. */
  readonly fetch?: Fetch;
  /** Matches a dotted name or a wire name, whether or not the tool is enabled. Performs no I/O. */
  findTool(name: string): ToolMatch | undefined;
  /** Returns the error to report if the provider's settings disable the tool. Performs no I/O. */
  getDisabledError(name: string): ToolError | undefined;
  /** Loads the declaration of one of `tools`, without its code. */
  loadToolSpec?(name: string): Promise<ToolSpec>;
  /** Lists the enabled tools of `dynamicDomain`. It waits only briefly, and reports a failure instead of throwing. */
  listDynamicTools?(context: ToolLookupContext): Promise<ToolSpec[]>;
  /**
   * Returns a promise if `listDynamicTools` last returned before the server had responded. It resolves when the server
   * has responded or failed, with whether the tools have changed.
   */
  waitForLateListing?(): Promise<boolean> | undefined;
  /** Loads a tool that `findTool` matched. */
  resolveTool(name: string, context: ToolLookupContext): Promise<LoadedTool>;
  /**
   * Returns the provider's events in `options.store`, or undefined if they are off. Pass the toolkit's options, as in
   * `call.toolkit`: the first call for a store creates the hub. It sends no request.
   * @internal
   */
  getEventHub?(options: EventHubOptions): Promise<EventHub | undefined>;
  /** Sends one request outside the pipeline, and returns the response's data. A mount cannot. */
  send?(endpoint: EndpointSpec, request: ApiRequest, options: SendOptions): Promise<unknown>;
  /** Closes open connections. A later call reopens them. */
  close?(): Promise<void>;
}
