/**
 * What a platform supplies to the self-test: its discovery tables, write rules, jobs and assumptions.
 * @module
 */
import type { App } from "../core/app.ts";
import type { EndpointSpec, ReplyTypes } from "../declaration/compiled.ts";
import type { ErrorInfo } from "../declaration/errors.ts";
import type { ApiRequest } from "../declaration/profile.ts";
import type { Identity } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { MaybePromise } from "../utils/types.ts";
import type { ReplyIssue } from "./reply_check.ts";

/** A read tool whose result supplies a value: `field` of the result, or of its first item that matches `where`. */
export type ValueSource = readonly [tool: string, field: string, where?: Readonly<Record<string, string | RegExp>>];

/** How the read tools get their arguments. */
export interface Discovery {
  /** The sources of each value, in order of preference. A required parameter uses `domain.parameter` or `parameter`. */
  sources: Readonly<Record<string, readonly ValueSource[]>>;
  /** Arguments by tool, which override that default. The string `$name` is replaced by the value `name`. */
  arguments: Readonly<Record<string, UnknownRecord>>;
  /** The read tools that start a job on the platform, which read mode therefore omits. */
  excludedTools: readonly string[];
  /** The tools that read an optional part of a resource, so that `not_found` is a correct answer. */
  optionalPartTools: readonly string[];
}

/** A request that was sent, with its reply or error. It contains tenant content, and never reaches the report. */
export interface Exchange {
  endpoint: string;
  reply?: unknown;
  error?: ErrorInfo;
  issues: readonly ReplyIssue[];
}

/** What a job or an assumption check can do. Every request is subject to the request limit and the write rules. */
export interface CheckContext {
  /** The title for created resources. It is unique to the run. */
  title: string;
  /** The identities that are available, in order of preference. Requests use the first that they accept. */
  identities: readonly Identity[];
  /** The id of the user who runs the self-test. Reading it skips the check if there is none. */
  readonly userId: string;
  /** Calls a tool through the pipeline and returns its data. Throws a `ToolError` unless its state is `done`. */
  callTool(name: string, args?: UnknownRecord, identity?: Identity): Promise<UnknownRecord>;
  /** Sends one request to a declared endpoint, or to one that no tool calls, and returns the reply. */
  sendRequest(endpoint: string | EndpointSpec, request: ApiRequest, identity?: Identity): Promise<UnknownRecord>;
  /** Returns the run's exchanges with `endpoint` so far. */
  listExchanges(endpoint: string): Exchange[];
  /** Returns the discovered value `name`. Skips the check if there is none. */
  getValue(name: string): Promise<string>;
  /** Fails the check unless `condition` is true. `expectation` is reported, so it must be a string literal. */
  expect(condition: boolean, expectation: string): void;
}

/** A procedure that the self-test runs. */
export interface Scenario {
  name: string;
  /** The kind of each resource that it creates, once for each. It runs only in write mode if there are any. */
  creates?: readonly string[];
  run(context: CheckContext): Promise<void>;
}

/** A behaviour of the platform that the tools depend on, and that no source confirms. */
export interface Assumption extends Omit<Scenario, "run"> {
  statement: string;
  /** How `run` decides it, or why no check can. */
  method: string;
  /** Set if the tools write no wrong data either way. A failure is then reported, but does not fail the run. */
  isInformational?: true;
  /** Returns whether it holds, or undefined if the tenant has no data that decides it. */
  run?(context: CheckContext): MaybePromise<boolean | undefined>;
}

/** A kind of resource that write mode creates. */
export interface ResourceKind {
  /** For the confirmation prompt. */
  description: string;
  /** The tools that create, change and remove it. Their scopes are checked before anything is created. */
  tools: readonly string[];
}

/** What a write rule may consult. */
export interface WriteScope {
  userId?: string;
  /** Whether this run created the resource `id`. */
  isCreated(id: unknown): boolean;
  listExchanges(endpoint: string): Exchange[];
}

/** The conditions under which write mode may send a request to one endpoint. */
export interface WriteRule {
  isAllowed(request: ApiRequest, scope: WriteScope): boolean;
  /** Set if the endpoint creates a resource that must be removed. */
  creates?: {
    kind: string;
    /** The dotted path of the resource's id in the reply. */
    idPath: string;
    getRemoval(id: string, request: ApiRequest): [endpoint: string, request: ApiRequest];
  };
  /** Set if the endpoint removes a resource: the path parameter that has its id. */
  removes?: string;
}

/** The facts that are read before any check runs. */
export interface Account {
  userId?: string;
  /** The scopes that the app has. Absent if they cannot be read. */
  grantedScopes?: Record<Identity, readonly string[]>;
}

/** One platform's self-test. */
export interface Suite {
  replyTypes: ReplyTypes;
  /** By endpoint: the paths that the tools need although their type is optional, such as `items[].id`. */
  requiredFields: Readonly<Record<string, readonly string[]>>;
  discovery: Discovery;
  resourceKinds: Readonly<Record<string, ResourceKind>>;
  /** By endpoint id. A write to any other endpoint is refused. */
  writeRules: Readonly<Record<string, WriteRule>>;
  jobs: readonly Scenario[];
  assumptions: readonly Assumption[];
  readAccount(context: CheckContext, app: App): Promise<Account>;
  /** Returns the URL of the page that enables `scopes`. */
  getScopeUrl(app: App, identity: Identity, scopes: readonly string[]): string;
}
